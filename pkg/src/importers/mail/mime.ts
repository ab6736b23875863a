import { windows1252toString } from "@exodus/bytes/single-byte.js";
import PostalMime, { type Address, type Attachment } from "postal-mime";
import { mailbox, type Message } from "./message";
import { drawnAs } from "./pictures";

/** For attachments that come without a name. */
const EXTENSIONS: Record<string, string> = {
  "message/rfc822": "eml",
  "text/plain": "txt",
  "text/calendar": "ics",
};
const SIGNATURE = /^application\/(x-)?(pkcs7|pgp)-signature$/;

type ParsedHeader = { parsed: { value: string; params: Record<string, string | undefined> } };

/**
 * postal-mime merges a text file into the body unless it is marked as an attachment, and has no
 * option against it. Its name must decide whether it is read, so this overrides an internal method.
 */
class MailParser extends PostalMime {
  isInlineTextNode(part: { contentType: ParsedHeader; contentDisposition: ParsedHeader }): boolean {
    const [type, disposition] = [part.contentType.parsed, part.contentDisposition.parsed];
    const isFile =
      disposition.value === "attachment" || disposition.params.filename || type.params.name;
    return !isFile && /^text\/(plain|html)$/.test(type.value);
  }
}

export async function parseMime(
  raw: Uint8Array | Blob,
): Promise<Message & { header(name: string): string }> {
  const mail = await new MailParser({ forceRfc822Attachments: true }).parse(raw);
  const header = (name: string) => mail.headers.find(({ key }) => key === name)?.value ?? "";
  const { html, text = "" } = mail;
  const isDrawn = ({ related, contentId }: Attachment) =>
    related ||
    header("content-type").startsWith("multipart/related") ||
    html?.includes(`cid:${contentId?.slice(1, -1)}`);
  // A logo or a style sheet that the body draws in is no attachment.
  const roles = mail.attachments.map((part) => {
    if (!/^(font|image)\/|^text\/css/.test(part.mimeType) || !isDrawn(part)) return "page";
    const isPicture = part.mimeType.startsWith("image/");
    return isPicture ? drawnAs(new Uint8Array(part.content as ArrayBuffer)) : "logo";
  });
  return {
    header,
    subject: mended(mail.subject ?? ""),
    from: { name: mended(mail.from?.name ?? ""), address: mail.from?.address },
    to: listOf(mail.to),
    cc: listOf(mail.cc),
    date: header("date"),
    body: html?.trim() ? { html: mended(html) } : { text: mended(text) },
    attachments: mail.attachments
      .filter(({ mimeType }, i) => roles[i] === "page" && !SIGNATURE.test(mimeType))
      .map(fileOf),
    figures: roles.filter((role) => role === "figure").length,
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
