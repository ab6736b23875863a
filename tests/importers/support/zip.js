import { strToU8, zipSync } from "fflate";

/** Each file is text or bytes. */
export function zip(files) {
  const bytesOf = (content) => (typeof content === "string" ? strToU8(content) : content);
  const entries = Object.entries(files).map(([name, content]) => [name, bytesOf(content)]);
  return zipSync(Object.fromEntries(entries), { level: 1 });
}

/** An OOXML part's relations, from `{ id: [type, target] }`. */
export function relations(targets) {
  const each = Object.entries(targets).map(
    ([id, [type, target]]) =>
      `<Relationship Id="${id}" Type="http://x/${type}" Target="${target}"/>`,
  );
  return `<Relationships>${each.join("")}</Relationships>`;
}

/** As a Mac's own archiver writes it: names in UTF-8, without the flag that says so. */
export function withoutUtf8Flag(archive) {
  const bytes = Buffer.from(archive);
  for (const [signature, flags] of [
    ["PK\x03\x04", 7],
    ["PK\x01\x02", 9],
  ]) {
    for (let at = -1; (at = bytes.indexOf(signature, at + 1)) >= 0;) bytes[at + flags] &= ~0x08;
  }
  return bytes;
}
