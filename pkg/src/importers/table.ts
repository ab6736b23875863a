import { countWords, paragraph } from "./blocks";
import type { Block } from "./document";
import { isHeaderWord, isLabelled, labelledBlocks } from "./labels";
import { tableWriter } from "./record";

const SAMPLED_ROWS = 50;
const NO_UNIT = /^([-–—]*|units?)$/i;
const UNIT =
  /^([([].*[)\]]|[%‰°$€£¥].{0,4}|\S{1,5}\/\S{1,5}( ?\^\d)?|[kMGcmµμ]?(m|g|[lL]|s|W|Wh|V|A|Pa|Hz|B|J|N) ?(\^?[23²³])?|h|min|lbs?|oz|ft|pcs|USD|EUR|GBP)$/;

/**
 * The blocks of a table in a document. `markedHeaders` is how many leading rows the format marks
 * as headers; where it marks none, the first row is judged by what it holds.
 */
export function tableBlocks(rows: string[][], markedHeaders = 0): Block[] {
  return blocksByRow(rows, markedHeaders).flat();
}

/**
 * As `tableBlocks`, with the blocks of each row apart, for callers that know where each row is.
 * `repeated` tells for each row which cells only repeat a merged one from above.
 */
export function blocksByRow(
  rows: string[][],
  markedHeaders = 0,
  repeated: boolean[][] = [],
): Block[][] {
  const start = rows.findIndex((row) => filled(row).length > 1);
  const above = (start < 0 ? rows : rows.slice(0, start)).map((row) => filled(row).map(paragraph));
  if (start < 0) return above;
  const table = rows.slice(start);
  // Markdown and Word's table styles mark a first row whatever it holds.
  if (markedHeaders <= start + 1 && isLabelled(table)) return [...above, ...labelledBlocks(table)];

  let end = markedHeaders > start ? markedHeaders - start : Number(hasHeader(table));
  if (table.findLastIndex((row) => row.some(Boolean)) < end) end = 0;
  let headers = mergeHeaders(table.slice(0, end));
  if (end > 0 && givesUnits(table.slice(end))) headers = withUnits(headers, table[end++]!);
  const write = tableWriter({ headers }, table.slice(end));
  const headerLines = new Set(table.slice(0, end).map((row) => row.join("\t")));
  const records = table.map((row, y) =>
    headerLines.has(row.join("\t")) ? [] : write(row, repeated[start + y]),
  );
  return [...above, ...records];
}

export function filled(row: string[]): string[] {
  return row.filter((cell) => cell !== "");
}

function hasHeader([first = [], ...body]: string[][]): boolean {
  const isLabel = (cell: string) => countWords(cell) <= 8 && !isAmount(cell) && !/[☐☑☒]/.test(cell);
  if (body.length === 0 || !first.every(isLabel)) return false;
  const colons = first.filter((cell) => cell.endsWith(":")).length;
  if (colons > 0) return colons === filled(first).length;
  if (filled(first).length > 2 || (first[0] === "" && first.length > 2)) return true;
  // Two columns are often names and values, with no header: look for a change of kind.
  const [header = "", values] = [first[1], body.map((row) => row[1] ?? "")];
  if (/\d/.test(header)) return false;
  const shapes = new Set(
    values.map((value) => value.replace(/[\d.,]+/g, "0").replace(/\p{L}+/gu, "a")),
  );
  return (
    filled(first).every(isHeaderWord) ||
    (values.every((value) => /\d/.test(value)) && (shapes.size === 1 || isHeaderWord(header))) ||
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

/** Whether the first row holds only units over numbers, where a record has a name too. */
export function givesUnits([row = [], ...rest]: string[][]): boolean {
  const body = rest.slice(0, SAMPLED_ROWS);
  const units = row.filter((cell) => !NO_UNIT.test(cell));
  if (row.length < 2 || units.length === 0 || body.length === 0) return false;
  // Short words alone, such as "Ground" and "Free", are a record.
  if (units.length === row.length && !units.some((cell) => UNIT.test(cell))) return false;
  return row.every((cell, x) => {
    if (NO_UNIT.test(cell)) return true;
    if (UNIT.test(cell) && !/^\P{L}*\d\P{L}*$/u.test(cell)) {
      return body.every((row) => !/^\p{L}\D{3,}$|^\p{L}+$/u.test(row[x] ?? "") || isNone(row[x]!));
    }
    return cell.length <= 10 && !/\d/.test(cell) && !isNone(cell) && holdsAmounts(body, x);
  });
}

export function isNone(cell: string): boolean {
  return /^(n\/?a|null|none|nan|tb[acd])$/i.test(cell);
}

export function withUnits(headers: string[], units: string[]): string[] {
  return headers.map((header, x) => {
    const unit = units[x] ?? "";
    return NO_UNIT.test(unit)
      ? header
      : `${header} (${unit.replace(/^[([](.*)[)\]]$/, "$1")})`.trim();
  });
}

export function holdsAmounts(rows: string[][], column: number): boolean {
  const values = filled(rows.map((row) => row[column] ?? ""));
  return values.length > 1 && values.every(isAmount);
}
