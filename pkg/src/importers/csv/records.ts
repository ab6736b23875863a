import type { Block } from "../document";
import { isLabelled, labelledBlocks } from "../labels";
import type { Pace } from "../pace";
import { tableWriter } from "../record";
import { filled } from "../table";
import { findHeader } from "./header";

/** The lines above a table in a CSV file or a sheet, and its records. No row may be empty. */
export async function recordsOf(
  rows: string[][],
  pace: Pace,
  delimiter?: string,
): Promise<{ notes: string[]; records: Block[] }> {
  const { start, end, names } = findHeader(rows);
  const notes = rows.slice(0, start).map(noteOf);
  if (isLabelled(rows.slice(start))) {
    return { notes, records: labelledBlocks(rows.slice(start)).flat() };
  }
  // Files that were pasted together repeat their header.
  const headerLines = new Set(rows.slice(start, end).map((row) => row.join("\t")));
  const body = rows.slice(end);
  const write = tableWriter({ headers: names, delimiter }, body);
  const records: Block[][] = [];
  for (const [i, row] of body.entries()) {
    if (!headerLines.has(row.join("\t"))) records.push(write(row));
    if (i % 100 === 0) await pace(i, body.length);
  }
  return { notes, records: records.flat() };
}

/** "# Exported: 1 May" is a note, not a title. */
export function isTitle(note: string | undefined): note is string {
  return note !== undefined && !/^#|: /.test(note);
}

function noteOf(row: string[]): string {
  const cells = filled(row);
  return cells.length === 2 ? `${cells[0]!.replace(/:$/, "")}: ${cells[1]}` : cells.join(" ");
}
