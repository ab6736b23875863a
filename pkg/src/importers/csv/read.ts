import { paragraph } from "../blocks";
import { decodeText } from "../decode";
import type { Block, ImportedDocument, SourceFile } from "../document";
import type { Pace } from "../pace";
import { isTitle, recordsOf } from "./records";
import { rowsOf } from "./rows";
import { tablesOf } from "./tables";

export async function read({ bytes }: SourceFile, pace: Pace): Promise<ImportedDocument> {
  const { runs, delimiter } = await rowsOf(decodeText(bytes), pace);
  const tables = tablesOf(runs);
  const blocks: Block[][] = [];
  let title: string | undefined;
  for (const rows of tables) {
    const { notes, records } = await recordsOf(rows, pace, delimiter);
    if (tables.length === 1 && isTitle(notes[0])) title = notes.shift();
    blocks.push(
      notes.map((note) => paragraph(note.replace(/^# ?/, ""))),
      records,
    );
  }
  return { title, blocks: blocks.flat() };
}
