import CFB from "cfb";

const HEADERS = {
  From: "Ada Berg <ada@example.org>",
  To: "li@example.org",
  Date: "Mon, 3 Mar 2025 23:30:00 -0800",
  Subject: "Rent",
};

/** `attachments` maps file names to their text or bytes. */
export function eml(body, { type = "text/plain; charset=utf-8", attachments, ...headers } = {}) {
  const head = Object.entries({ ...HEADERS, ...headers }).map(([name, it]) => `${name}: ${it}\n`);
  const text = `Content-Type: ${type}\n\n${body}\n`;
  if (!attachments) return head.join("") + text;
  const files = Object.entries(attachments).map(
    ([name, content]) => `Content-Type: application/octet-stream
Content-Disposition: attachment; filename="${name}"
Content-Transfer-Encoding: base64\n\n${Buffer.from(content).toString("base64")}\n`,
  );
  const parts = [text, ...files].map((part) => `--next\n${part}`).join("");
  return `${head.join("")}Content-Type: multipart/mixed; boundary=next\n\n${parts}--next--\n`;
}

export function mbox(...messages) {
  return messages.map((it) => `From ada@example.org Mon Mar  3 09:00:00 2025\n${it}\n`).join("");
}

/** Properties by their tags. A string is UTF-16, a bigint is fixed, and an object is a storage. */
export function msg(properties) {
  const file = CFB.utils.cfb_new();
  const store = (folder, storage, headerLength) => {
    const fixed = [Buffer.alloc(headerLength)];
    for (const [tag, value] of Object.entries(storage)) {
      const path = `${folder}/${tag.startsWith("__") ? "" : "__substg1.0_"}${tag}`;
      if (typeof value === "bigint") {
        const entry = Buffer.alloc(16);
        entry.writeUInt32LE(parseInt(tag, 16));
        entry.writeBigUInt64LE(value, 8);
        fixed.push(entry);
      } else if (typeof value === "string")
        CFB.utils.cfb_add(file, path, Buffer.from(value, "utf16le"));
      else if (value instanceof Uint8Array) CFB.utils.cfb_add(file, path, value);
      else store(path, value, tag.startsWith("__") ? 8 : 24);
    }
    CFB.utils.cfb_add(file, `${folder}/__properties_version1.0`, Buffer.concat(fixed));
  };
  store("", properties, 32);
  return CFB.write(file, { type: "buffer" });
}

/** RTF as Outlook stores it, without compression. */
export function storedRtf(rtf) {
  const head = Buffer.alloc(16);
  head.writeUInt32LE(rtf.length + 12);
  head.writeUInt32LE(rtf.length, 4);
  head.write("MELA", 8);
  return Buffer.concat([head, Buffer.from(rtf, "latin1")]);
}
