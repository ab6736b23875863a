import { messageOf, SelfRagError } from "../error";
import type {
  Enclosure,
  ImportedDocument,
  ImportOptions,
  SourceFile,
  Table,
  Unread,
} from "./document";
import { loaded, NotLoaded } from "./faults";
import { type Format, formatOf, statedFormat } from "./format";
import {
  MAX_FILE_BYTES,
  MAX_MAIL_BYTES,
  MAX_MARKDOWN_BYTES,
  MAX_MARKUP_BYTES,
  MAX_TEXT_BYTES,
  MEGABYTE,
  overLimit,
} from "./limits";
import { withoutTypedMarks } from "./note-marks";
import { createPace, type Pace, silently } from "./pace";
import { withRows } from "./tables/typed";
import { withTicksInWords } from "./ticks";
import { titleOf } from "./title";

export { MAX_FILE_BYTES };

type Imported = ImportedDocument & { unread: Unread[] };

interface Importer {
  /** Throws a `SelfRagError` with the reason and the remedy; the file's name is added here. */
  read(file: SourceFile, pace: Pace, enclosure: Enclosure): Promise<ImportedDocument>;
}

const IMPORTERS: Record<Format, { load(): Promise<Importer>; maxBytes: number }> = {
  pdf: { load: () => import("./pdf/read"), maxBytes: MAX_FILE_BYTES },
  picture: { load: () => import("./ocr/picture"), maxBytes: MAX_FILE_BYTES },
  docx: { load: () => import("./docx/read"), maxBytes: MAX_FILE_BYTES },
  xlsx: { load: () => import("./sheet/xlsx"), maxBytes: MAX_FILE_BYTES },
  pptx: { load: () => import("./pptx"), maxBytes: MAX_FILE_BYTES },
  odt: { load: () => import("./odf/read"), maxBytes: MAX_FILE_BYTES },
  odp: { load: () => import("./odf/read"), maxBytes: MAX_FILE_BYTES },
  ods: { load: () => import("./sheet/ods"), maxBytes: MAX_FILE_BYTES },
  rtf: { load: () => import("./rtf/read"), maxBytes: MAX_MARKUP_BYTES },
  epub: { load: () => import("./epub"), maxBytes: MAX_FILE_BYTES },
  html: { load: () => import("./html/read"), maxBytes: MAX_MARKUP_BYTES },
  markdown: { load: () => import("./markdown/read"), maxBytes: MAX_MARKDOWN_BYTES },
  csv: { load: () => import("./csv/read"), maxBytes: MAX_TEXT_BYTES },
  text: { load: () => import("./text"), maxBytes: MAX_TEXT_BYTES },
  eml: { load: () => import("./mail/eml"), maxBytes: MAX_MAIL_BYTES },
  msg: { load: () => import("./mail/msg"), maxBytes: MAX_MAIL_BYTES },
  mbox: { load: () => import("./mail/mbox"), maxBytes: MAX_FILE_BYTES },
  zip: { load: () => import("./archive"), maxBytes: MAX_FILE_BYTES },
};

/** Each file or mail in these is read with its own notes. */
const COLLECTIONS = new Set<Format>(["zip", "mbox", "eml", "msg"]);

/** Reads a file into blocks of plain text, loading its format's library on first use. */
export async function importDocument(
  file: SourceFile,
  options: ImportOptions = {},
): Promise<Imported & { folders?: string[] }> {
  options.signal?.throwIfAborted();
  try {
    const spent = { files: 0, bytes: 0, characters: 0 };
    const folders = new Set<string>();
    const tables: Table[] = [];
    const document = await read(file, createPace(options), { depth: 0, spent, folders, tables });
    options.signal?.throwIfAborted();
    return {
      ...document,
      ...(tables.length > 0 && { tables }),
      ...(folders.size > 0 && { folders: [...folders] }),
    };
  } catch (cause) {
    options.signal?.throwIfAborted();
    const { code, message } = cause as SelfRagError;
    throw new SelfRagError(code, `Cannot read ${file.name}: ${message}`, { cause });
  }
}

async function read(
  file: SourceFile,
  pace: Pace,
  within: Omit<Enclosure, "read">,
): Promise<Imported> {
  if (file.bytes.length === 0) {
    throw new SelfRagError("unreadable_file", "it is empty. Save or download it again.");
  }
  let format = file.format ?? formatOf(file);
  const { maxBytes } = IMPORTERS[format];
  if (file.bytes.length > maxBytes) throw overLimit(maxBytes / MEGABYTE, "MB");
  try {
    if (format === "zip") {
      format = statedFormat(file) ?? format;
      const found = await (
        await loaded(import("./packaged"), `the ${format} importer`)
      ).inspect(file.bytes);
      within.spent.bytes += found.textBytes;
      format = found.format;
    }
    const importer = await loaded(IMPORTERS[format].load(), `the ${format} importer`);
    const enclosure = { ...within, read: (inner: SourceFile) => readInner(inner, pace, within) };
    const {
      title: stated,
      dated,
      blocks: found,
      unread = [],
    } = await importer.read(file, pace, enclosure);
    const blocks = COLLECTIONS.has(format) ? found : withoutTypedMarks(found);
    if (blocks.length === 0) throw withoutText(unread);
    // An archive's or a mailbox's only heading is one that was made up for it.
    const title = format === "zip" || format === "mbox" ? undefined : titleOf(stated, blocks);
    const typed = await withRows({ title, blocks: withTicksInWords(blocks) }, within.tables, pace);
    return { ...(title && { title }), ...(dated && { dated }), blocks: typed, unread };
  } catch (cause) {
    throw cause instanceof SelfRagError ? cause : damaged(format, cause);
  }
}

async function readInner(file: SourceFile, pace: Pace, within: Omit<Enclosure, "read">) {
  try {
    return await read(file, silently(pace), { ...within, depth: within.depth + 1 });
  } catch (error) {
    // An abort is no fault of this file.
    await pace();
    if (error instanceof NotLoaded) throw error;
    return messageOf(error);
  }
}

function withoutText([first]: Unread[]): SelfRagError {
  const remedy = first ? `Of ${first.part}: ${first.reason}` : "Add a copy that has the text.";
  return new SelfRagError(
    "unreadable_file",
    `it holds no text${first ? " that can be read" : ""}. ${remedy}`,
  );
}

function damaged(format: Format, cause: unknown): SelfRagError {
  return new SelfRagError(
    "unreadable_file",
    `it is damaged, or is not ${format.toUpperCase()} (${messageOf(cause)}). Save or download it again.`,
    { cause },
  );
}
