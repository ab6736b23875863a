import { paragraph } from "../blocks";
import { decodeText } from "../decode";
import type { ImportedDocument, SourceFile } from "../document";
import type { Pace } from "../pace";
import { isTitle, recordsOf } from "./records";
import { rowsOf } from "./rows";

export async function read({ bytes }: SourceFile, pace: Pace): Promise<ImportedDocument> {
  const { rows, delimiter } = await rowsOf(decodeText(bytes), pace);
  const { notes, records } = await recordsOf(rows, pace, delimiter);
  const title = isTitle(notes[0]) ? notes.shift() : undefined;
  const paragraphs = notes.map((note) => paragraph(note.replace(/^# ?/, "")));
  return { title, blocks: [...paragraphs, ...records] };
}
