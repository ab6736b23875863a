import Papa from "papaparse";
import { SelfRagError } from "../error";
import { paragraph, tidy } from "./blocks";
import { decodeText } from "./decode";
import type { Block, ImportedDocument, SourceFile } from "./document";
import type { Pace } from "./pace";
import { recordWriter } from "./record";
import { filled, isAmount } from "./table";

const DELIMITERS = ["\t", ";", ",", "|"];
const SAMPLED_ROWS = 50;

export async function read({ bytes }: SourceFile, pace: Pace): Promise<ImportedDocument> {
  // Excel's "sep=;" line is not data.
  const text = decodeText(bytes).replace(/^"?sep=."?\n/i, "");
  const rows = parseRows(text, delimiterOf(text));
  const start = firstTableRow(rows.slice(0, SAMPLED_ROWS));
  const [title, ...notes] = rows.slice(0, start).map((row) => filled(row).join(" "));
  const first = rows[start] ?? [];
  const hasHeader = rows.length > start + 1 && !isRecord(first);
  const body = rows.slice(hasHeader ? start + 1 : start);
  const write = recordWriter(hasHeader ? first : [], body);

  const blocks: Block[][] = [notes.map(paragraph)];
  for (const [i, row] of body.entries()) {
    // Files that were pasted together repeat their header.
    const repeatsHeader = hasHeader && first.every((cell, column) => cell === row[column]);
    if (!repeatsHeader) blocks.push(write(row));
    if (i % 100 === 0) await pace(i, body.length);
  }
  return { ...(title && { title }), blocks: blocks.flat() };
}

function parseRows(text: string, delimiter: string): string[][] {
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: "\n" });
  const [error] = errors;
  if (error) {
    throw new SelfRagError(
      "unreadable_file",
      `row ${(error.row ?? 0) + 1} has a quotation mark that is not closed. Close it, or export the file again.`,
    );
  }
  return data.map((row) => row.map(tidy)).filter((row) => row.some(Boolean));
}

/**
 * The delimiter that cuts the most rows to one width. Papa's own guess is misled by a title
 * above the header and by decimal commas.
 */
function delimiterOf(text: string): string {
  const agreement = DELIMITERS.map((delimiter) => {
    const { data } = Papa.parse<string[]>(text.slice(0, 1 << 20), {
      delimiter,
      preview: SAMPLED_ROWS,
    });
    const widths = data.map((row) => row.length).filter((width) => width > 1);
    return Math.max(0, ...widths.map((width) => widths.filter((w) => w === width).length));
  });
  return DELIMITERS[agreement.indexOf(Math.max(...agreement))]!;
}

/** Titles and notes above the table fill fewer cells than its rows do. */
function firstTableRow(rows: string[][]): number {
  const counts = rows.map((row) => filled(row).length);
  const widest = Math.max(...counts);
  return Math.max(
    counts.findIndex((count) => count > widest / 2),
    0,
  );
}

function isRecord(row: string[]): boolean {
  return (
    isAmount(filled(row).find((cell) => !/^\d{4}-\d\d/.test(cell) && isAmount(cell)) ?? "") &&
    (isAmount(row[0] ?? "") || filled(row).length <= 4)
  );
}
