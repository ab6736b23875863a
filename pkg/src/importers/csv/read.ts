import { paragraph } from "../blocks";
import { decodeText } from "../decode";
import type { Block, ImportedDocument, SourceFile } from "../document";
import type { Pace } from "../pace";
import { recordWriter } from "../record";
import { filled } from "../table";
import { findHeader } from "./header";
import { rowsOf } from "./rows";

export async function read({ bytes }: SourceFile, pace: Pace): Promise<ImportedDocument> {
  const rows = await rowsOf(decodeText(bytes), pace);
  const { start, end, names } = findHeader(rows);
  const notes = rows.slice(0, start).map((row) => filled(row).join(" "));
  // "# Exported: 1 May" is a note, not a title.
  const title = /^#|: /.test(notes[0] ?? "") ? undefined : notes.shift();
  // Files that were pasted together repeat their header.
  const headerLines = new Set(rows.slice(start, end).map((row) => row.join("\t")));
  const body = rows.slice(end);
  const write = recordWriter(names, body);

  const blocks: Block[][] = [notes.map((note) => paragraph(note.replace(/^# ?/, "")))];
  for (const [i, row] of body.entries()) {
    if (!headerLines.has(row.join("\t"))) blocks.push(write(row));
    if (i % 100 === 0) await pace(i, body.length);
  }
  return { ...(title && { title }), blocks: blocks.flat() };
}
