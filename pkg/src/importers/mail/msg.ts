/** Outlook's file ([MS-OXMSG]): a compound file with one stream for each property. */
import { decompressRTF } from "@kenjiuno/decompressrtf";
import CFB from "cfb";
import { decodeCodePage } from "../code-page";
import type { Enclosure, ImportedDocument, SourceFile } from "../document";
import type { EnclosedFile } from "../enclosed";
import { type Pace, silently } from "../pace";
import { wrappedHtml } from "../rtf/html";
import { readOne } from "./letters";
import type { Message } from "./message";
import { drawnAs } from "./pictures";

const PROPERTY = {
  subject: "0037",
  sent: "0039",
  transportHeaders: "007D",
  senderName: "0C1A",
  senderAddress: "0C1F",
  cc: "0E03",
  to: "0E04",
  delivered: "0E06",
  text: "1000",
  rtf: "1009",
  html: "1013",
  displayName: "3001",
  data: "3701",
  shortName: "3704",
  fileName: "3707",
  contentId: "3712",
  htmlCodePage: "3FDE",
  codePage: "3FFD",
  senderSmtpAddress: "5D01",
};
type Property = keyof typeof PROPERTY;

const STREAM = 2;
/** From 1601, where Windows begins to count, to 1970. */
const MS_TO_1970 = 11_644_473_600_000;

/** The streams of a message or an attachment, by their paths within it. */
class Storage {
  private readonly fixed = new Map<number, DataView>();

  constructor(
    readonly streams: Map<string, Uint8Array>,
    private readonly inheritedPage = 1252,
  ) {
    const table = streams.get("__properties_version1.0") ?? new Uint8Array();
    // Entries of 16 bytes follow a header of 8, 24 or 32.
    for (let at = table.length % 16; at < table.length; at += 16) {
      const entry = new DataView(table.buffer, table.byteOffset + at, 16);
      this.fixed.set(entry.getUint16(2, true), entry);
    }
  }

  get codePage(): number {
    return this.number("codePage") ?? this.inheritedPage;
  }

  number(name: Property): number | undefined {
    return this.entry(name)?.getUint32(8, true);
  }

  time(name: Property): string | undefined {
    const ticks = this.entry(name)?.getBigUint64(8, true);
    return ticks ? new Date(Number(ticks / 10_000n) - MS_TO_1970).toUTCString() : undefined;
  }

  bytes(name: Property, type = "0102"): Uint8Array | undefined {
    return this.streams.get(`__substg1.0_${PROPERTY[name]}${type}`);
  }

  text(name: Property): string {
    const [wide, narrow] = [this.bytes(name, "001F"), this.bytes(name, "001E")];
    const text = wide
      ? decodeCodePage(wide, 1200)
      : narrow && decodeCodePage(narrow, this.codePage);
    return text?.replaceAll("\0", "") ?? "";
  }

  /** The storages in this one whose names open with `prefix`. */
  within(prefix: string): Storage[] {
    const groups = new Map<string, Map<string, Uint8Array>>();
    for (const [path, bytes] of this.streams) {
      const [name = "", ...rest] = path.split("/");
      if (!name.startsWith(prefix) || rest.length === 0) continue;
      groups.set(name, (groups.get(name) ?? new Map()).set(rest.join("/"), bytes));
    }
    return [...groups.keys()].sort().map((name) => new Storage(groups.get(name)!, this.codePage));
  }

  private entry(name: Property): DataView | undefined {
    return this.fixed.get(parseInt(PROPERTY[name], 16));
  }
}

export async function read(
  { bytes }: SourceFile,
  pace: Pace,
  enclosure: Enclosure,
): Promise<ImportedDocument> {
  // The parser adds methods to the array that it is given.
  const { FullPaths, FileIndex } = CFB.parse(bytes.subarray());
  const streams = FileIndex.flatMap(({ type, content }, i): [string, Uint8Array][] =>
    type === STREAM ? [[FullPaths[i]!.replace(/^[^/]*\//, ""), new Uint8Array(content ?? [])]] : [],
  );
  const root = new Storage(new Map(streams));
  if (!root.streams.has("__properties_version1.0")) throw new Error("it has no properties");
  return readOne(messageOf(root), silently(pace), enclosure);
}

function messageOf(root: Storage): Message {
  const body = bodyOf(root);
  const parts = root.within("__attach_");
  const roles = parts.map((part) => {
    const [id, bytes] = [part.text("contentId"), part.bytes("data")];
    const isDrawn = "html" in body && id && body.html.includes(`cid:${id}`);
    return isDrawn && bytes ? drawnAs(bytes) : "page";
  });
  const addresses = [root.text("senderSmtpAddress"), root.text("senderAddress")];
  const written = /^Date: (.*)/im.exec(root.text("transportHeaders"))?.[1];
  return {
    subject: root.text("subject"),
    // Within a company, the address is a path in its directory.
    from: { name: root.text("senderName"), address: addresses.find((it) => it.includes("@")) },
    to: root.text("to"),
    cc: root.text("cc"),
    date: written ?? root.time("sent") ?? root.time("delivered") ?? "",
    body,
    attachments: parts.filter((_, i) => roles[i] === "page").map(attachmentOf),
    figures: roles.filter((role) => role === "figure").length,
  };
}

/** The plain text has lost what was struck out, and the tables, so it is the last choice. */
function bodyOf(root: Storage): Message["body"] {
  const [stored, packed] = [root.bytes("html"), root.bytes("rtf")];
  const page = root.number("htmlCodePage") ?? root.codePage;
  const html = stored ? decodeCodePage(stored, page) : root.text("html");
  if (html.trim()) return { html };
  if (!packed?.length) return { text: root.text("text") };
  // The library trusts the stated length, which in a damaged file may be gigabytes.
  if (new DataView(packed.buffer, packed.byteOffset).getUint32(0, true) > packed.length) {
    throw new Error("its body is cut short");
  }
  const rtf = Uint8Array.from(decompressRTF(Array.from(packed)));
  const wrapped = wrappedHtml(rtf);
  if (wrapped) return { html: wrapped };
  const wasText = String.fromCharCode(...rtf.subarray(0, 200)).includes("\\fromtext");
  return wasText && root.text("text") ? { text: root.text("text") } : { rtf };
}

function attachmentOf(attachment: Storage): EnclosedFile {
  const name =
    attachment.text("fileName") ||
    attachment.text("shortName") ||
    attachment.text("displayName") ||
    "unnamed";
  const [inner] = attachment.within(`__substg1.0_${PROPERTY.data}000D`);
  if (!inner?.streams.has("__properties_version1.0")) {
    const bytes = attachment.bytes("data") ?? new Uint8Array();
    return { path: name, size: bytes.length, bytes: () => bytes };
  }
  // An attached mail is a storage within this file. It is read as a file of its own.
  const file = CFB.utils.cfb_new();
  for (const [path, bytes] of inner.streams)
    CFB.utils.cfb_add(file, `/${path}`, bytes, { unsafe: true });
  const bytes = Uint8Array.from(CFB.write(file, { type: "array" }));
  return { path: name.replace(/(\.msg)?$/i, ".msg"), size: bytes.length, bytes: () => bytes };
}
