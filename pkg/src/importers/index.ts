import { messageOf, SelfRagError } from "../error";
import type { Block, ImportedDocument, ImportOptions, SourceFile, Unread } from "./document";
import { type Format, formatOf } from "./format";
import {
  MAX_FILE_BYTES,
  MAX_MARKDOWN_BYTES,
  MAX_MARKUP_BYTES,
  MAX_TEXT_BYTES,
  MEGABYTE,
  overLimit,
} from "./limits";
import { createPace, type Pace } from "./pace";

export { MAX_FILE_BYTES };

type Imported = ImportedDocument & { unread: Unread[] };

interface Importer {
  /** Throws a `SelfRagError` with the reason and the remedy; the file's name is added here. */
  read(file: SourceFile, pace: Pace): Promise<ImportedDocument>;
}

const IMPORTERS: Record<Format, { load(): Promise<Importer>; maxBytes: number }> = {
  pdf: { load: () => import("./pdf/read"), maxBytes: MAX_FILE_BYTES },
  docx: { load: () => import("./docx/read"), maxBytes: MAX_FILE_BYTES },
  epub: { load: () => import("./epub"), maxBytes: MAX_FILE_BYTES },
  html: { load: () => import("./html/read"), maxBytes: MAX_MARKUP_BYTES },
  markdown: { load: () => import("./markdown/read"), maxBytes: MAX_MARKDOWN_BYTES },
  csv: { load: () => import("./csv/read"), maxBytes: MAX_TEXT_BYTES },
  text: { load: () => import("./text"), maxBytes: MAX_TEXT_BYTES },
};

/** Reads a file into blocks of plain text, loading its format's library on first use. */
export async function importDocument(
  file: SourceFile,
  options: ImportOptions = {},
): Promise<Imported> {
  options.signal?.throwIfAborted();
  const format = file.format ?? formatOf(file);
  try {
    const document = await readAs(format, file, createPace(options));
    options.signal?.throwIfAborted();
    return document;
  } catch (cause) {
    options.signal?.throwIfAborted();
    const { code, message } = cause instanceof SelfRagError ? cause : damaged(format, cause);
    throw new SelfRagError(code, `Cannot read ${file.name}: ${message}`, { cause });
  }
}

async function readAs(format: Format, file: SourceFile, pace: Pace): Promise<Imported> {
  const { load, maxBytes } = IMPORTERS[format];
  if (file.bytes.length === 0) {
    throw new SelfRagError("unreadable_file", "it is empty. Save or download it again.");
  }
  if (file.bytes.length > maxBytes) throw overLimit(maxBytes / MEGABYTE, "MB");
  const importer = await load().catch((error: unknown) => {
    throw new SelfRagError(
      "unreadable_file",
      `the ${format} importer did not load (${messageOf(error)}). Check the connection and try again.`,
    );
  });
  const document = await importer.read(file, pace);
  if (document.blocks.length === 0) {
    throw new SelfRagError("unreadable_file", "it holds no text. Add a copy that has the text.");
  }
  const title = document.title || soleTopHeading(document.blocks);
  return { ...(title && { title }), blocks: document.blocks, unread: document.unread ?? [] };
}

function soleTopHeading(blocks: Block[]): string | undefined {
  const [first, second] = blocks.filter(({ level }) => level === 1);
  return first === blocks[0] && !second ? first?.text : undefined;
}

function damaged(format: Format, cause: unknown): SelfRagError {
  return new SelfRagError(
    "unreadable_file",
    `it is damaged, or is not ${format.toUpperCase()} (${messageOf(cause)}). Save or download it again.`,
  );
}
