import { windows1252toString } from "@exodus/bytes/single-byte.js";
import PostalMime, { type Address, type Attachment } from "postal-mime";
import { LARGEST_LOGO_BYTES, mailbox, type Message } from "./message";

/** For attachments that come without a name. */
const EXTENSIONS: Record<string, string> = {
  "message/rfc822": "eml",
  "text/plain": "txt",
  "text/calendar": "ics",
};
const SIGNATURE = /^application\/(x-)?(pkcs7|pgp)-signature$/;

export async function parseMime(
  raw: Uint8Array | Blob,
): Promise<Message & { header(name: string): string }> {
  const mail = await PostalMime.parse(raw, { forceRfc822Attachments: true });
  const header = (name: string) => mail.headers.find(({ key }) => key === name)?.value ?? "";
  const { html, text = "" } = mail;
  // A logo or a style sheet that the body draws in is no attachment.
  const isDrawn = ({ mimeType, related, contentId, content }: Attachment) =>
    (/^font\/|^text\/css/.test(mimeType) ||
      (mimeType.startsWith("image/") &&
        (content as ArrayBuffer).byteLength <= LARGEST_LOGO_BYTES)) &&
    (related ||
      header("content-type").startsWith("multipart/related") ||
      html?.includes(`cid:${contentId?.slice(1, -1)}`));
  return {
    header,
    subject: mended(mail.subject ?? ""),
    from: { name: mended(mail.from?.name ?? ""), address: mail.from?.address },
    to: listOf(mail.to),
    cc: listOf(mail.cc),
    date: header("date"),
    body: html?.trim() ? { html: mended(html) } : { text: mended(text) },
    attachments: mail.attachments
      .filter((attachment) => !isDrawn(attachment) && !SIGNATURE.test(attachment.mimeType))
      .map(fileOf),
  };
}

/** Old Macs end a line with a carriage return alone. */
export function withLineFeeds(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  const isBare = !bytes.subarray(0, 1000).includes(0x0a);
  return (
    isBare ? bytes.map((byte) => (byte === 0x0d ? 0x0a : byte)) : bytes
  ) as Uint8Array<ArrayBuffer>;
}

function fileOf({ filename, mimeType, content }: Attachment) {
  const bytes = new Uint8Array(content as ArrayBuffer);
  const extension = EXTENSIONS[mimeType] ?? mimeType.replace(/.*\//, "");
  const name = mended(filename || "unnamed");
  const needsExtension = mimeType === "message/rfc822" ? !/\.eml$/i.test(name) : !filename;
  return {
    path: needsExtension ? `${name}.${extension}` : name,
    size: bytes.length,
    bytes: () => bytes,
  };
}

function listOf(addresses: Address[] = []): string {
  return mended(
    addresses
      .flatMap((it) => it.group ?? [it])
      .map(mailbox)
      .join(", "),
  );
}

/** Node 20's TextDecoder leaves windows-1252's € and curly quotes as control characters. */
function mended(text: string): string {
  return text.replace(/[\x80-\x9F]/g, (it) => windows1252toString(Uint8Array.of(it.charCodeAt(0))));
}
