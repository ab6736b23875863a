/** Reads the files that an archive or a mail holds, into the one document that it becomes. */
import { messageOf, SelfRagError } from "../error";
import type { Block, Enclosure, Unread } from "./document";
import {
  MAX_CHARACTERS,
  MAX_ENCLOSED_BYTES,
  MAX_ENCLOSED_FILES,
  MAX_ENCLOSURE_DEPTH,
  MAX_FILE_BYTES,
  MEGABYTE,
  overLimit,
} from "./limits";
import { type Privacy, privacyOfName, privacyOfText } from "./private";

const WHY_LEFT_OUT: Record<Privacy, string> = {
  hidden: "it is hidden",
  secret: "it looks like a key or a list of secrets",
  draft: "it is a draft",
  "code or data": "it is not a document",
};

export interface EnclosedFile {
  path: string;
  size: number;
  bytes(): Promise<Uint8Array> | Uint8Array;
  mediaType?: string;
}

export interface Part {
  blocks: Block[];
  unread: Unread[];
}

/** Counts `files` against the limits before any of them is read. */
export function admit(files: EnclosedFile[], { spent }: Enclosure): void {
  for (const { path, size } of files) {
    if (privacyOfName(path) || size > MAX_FILE_BYTES) continue;
    spent.files++;
    spent.bytes += size;
  }
  checkSpent(spent);
}

export function checkSpent({ files, bytes, characters }: Enclosure["spent"]): void {
  if (files > MAX_ENCLOSED_FILES) throw overLimit(MAX_ENCLOSED_FILES, "enclosed documents");
  if (bytes > MAX_ENCLOSED_BYTES) throw overLimit(MAX_ENCLOSED_BYTES / MEGABYTE, "MB unpacked");
  if (characters > MAX_CHARACTERS) throw overLimit(MAX_CHARACTERS, "characters");
}

/** One file under a heading of this `level`. `part` names it where it cannot be read. */
export async function readEnclosed(
  file: EnclosedFile,
  { part, heading, level }: { part: string; heading: string; level: number },
  enclosure: Enclosure,
): Promise<Part> {
  const without = (reason: string) => ({ blocks: [], unread: [{ part, reason }] });
  const leftOut = (why: Privacy) =>
    without(`${WHY_LEFT_OUT[why]}. Add it by itself to have it read.`);
  const byName = privacyOfName(file.path);
  if (byName) return leftOut(byName);
  if (file.size > MAX_FILE_BYTES)
    return without(overLimit(MAX_FILE_BYTES / MEGABYTE, "MB").message);
  if (enclosure.depth >= MAX_ENCLOSURE_DEPTH) {
    return without(`it is enclosed more than ${MAX_ENCLOSURE_DEPTH} deep. Add it by itself.`);
  }

  let bytes: Uint8Array;
  try {
    bytes = await file.bytes();
  } catch (error) {
    const damage = `it is damaged (${messageOf(error)}). Save or download the whole file again.`;
    return without(error instanceof SelfRagError ? error.message : damage);
  }
  const byText = privacyOfText({ bytes });
  if (byText) return leftOut(byText);
  const [before, firstTable] = [enclosure.spent.characters, enclosure.tables.length];
  const result = await enclosure.read({ name: file.path, bytes, mediaType: file.mediaType });
  if (typeof result !== "string") enclosure.spent.characters = before + lengthOf(result.blocks);
  checkSpent(enclosure.spent);
  if (typeof result === "string") return without(result);

  for (const name of file.path.split(/[/\\]/).slice(0, -1)) enclosure.folders.add(name);
  for (const table of enclosure.tables.slice(firstTable))
    table.name = table.name ? `${file.path}: ${table.name}` : file.path;
  const { title, blocks, unread = [] } = result;
  const text = title && title !== blocks[0]?.text ? `${heading}: ${title}` : heading;
  return {
    blocks: [{ kind: "heading", level, text }, ...under(level, blocks)],
    unread: unread.map((inner) => ({ ...inner, part: `${inner.part} of ${part}` })),
  };
}

/** Blocks with their headings below `level`, and without fragments, which would lead nowhere. */
export function under(level: number, blocks: Block[]): Block[] {
  return blocks.map((block) => {
    const own = { ...block, ...(block.level && { level: Math.min(block.level + level, 6) }) };
    delete own.anchor;
    return own;
  });
}

export function lengthOf(blocks: Block[]): number {
  return blocks.reduce((sum, { text }) => sum + text.length, 0);
}

export function joined(parts: Part[]): Part {
  return { blocks: parts.flatMap((it) => it.blocks), unread: parts.flatMap((it) => it.unread) };
}
