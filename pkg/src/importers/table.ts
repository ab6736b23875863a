import { countWords, paragraph } from "./blocks";
import type { Block } from "./document";
import { recordWriter } from "./record";

/**
 * The blocks of a table in a document. `markedHeaders` is how many leading rows the format marks
 * as headers; where it marks none, the first row is judged by what it holds.
 */
export function tableBlocks(rows: string[][], markedHeaders = 0): Block[] {
  return blocksByRow(rows, markedHeaders).flat();
}

/** As `tableBlocks`, with the blocks of each row apart, for callers that know where each row is. */
export function blocksByRow(rows: string[][], markedHeaders = 0): Block[][] {
  const start = rows.findIndex((row) => filled(row).length > 1);
  if (start < 0) return rows.map((row) => filled(row).map(paragraph));

  const end =
    markedHeaders > start ? markedHeaders : start + (hasHeader(rows.slice(start)) ? 1 : 0);
  const body = rows.slice(end);
  const headers = body.length > 0 ? mergeHeaders(rows.slice(start, end)) : [];
  const write = recordWriter(headers, body);
  return rows.map((row, i) => {
    if (i < start) return filled(row).map(paragraph);
    return i < end && body.length > 0 ? [] : write(row);
  });
}

export function filled(row: string[]): string[] {
  return row.filter((cell) => cell !== "");
}

function hasHeader([first = [], ...body]: string[][]): boolean {
  const isLabel = (cell: string) => countWords(cell) <= 8 && !cell.endsWith(":") && !isAmount(cell);
  if (body.length === 0 || !first.every(isLabel)) return false;
  if (filled(first).length > 2) return true;
  // Two columns are often names and values, with no header: look for a change of kind.
  const [header = "", values] = [first[1], body.map((row) => row[1] ?? "")];
  if (/\d/.test(header)) return false;
  return (
    values.every((value) => /\d/.test(value)) ||
    (new Set(values).size <= values.length / 4 && !values.includes(header)) ||
    (countWords(header) <= 2 && values.every((value) => countWords(value) > 4))
  );
}

/** A number, price or date, but not a year, which often heads a column. */
export function isAmount(cell: string): boolean {
  return /\d/.test(cell) && !/\p{L}/u.test(cell) && !/^(19|20)\d\d$/.test(cell);
}

/** Stacked headers read downwards: "2024" over "Q1" is "2024 Q1". */
export function mergeHeaders(rows: string[][]): string[] {
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  return Array.from({ length: width }, (_, column) =>
    [...new Set(filled(rows.map((row) => row[column] ?? "")))].join(" "),
  );
}
