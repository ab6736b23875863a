import { isHeaderWord } from "../labels";
import { filled, givesUnits, holdsAmounts, isAmount, mergeHeaders, withUnits } from "../table";

const SAMPLED_ROWS = 50;
/** A date, a rate or a size may head a column, but money does not. */
const MONEY = /^[^\p{L}.]*\d[.,]\d\d\)?$/u;

export interface Header {
  /** The rows before `start` are titles and notes, and those from `end` on are records. */
  start: number;
  end: number;
  names: string[];
}

export function findHeader(allRows: string[][]): Header {
  const rows = allRows.slice(0, SAMPLED_ROWS);
  let start = firstTableRow(rows);
  const first = rows[start] ?? [];
  if (rows.length <= start + 1 || isRecord(first)) return { start, end: start, names: [] };

  let end = start + 1;
  if (groupsColumns(rows[start - 1] ?? [])) start--;
  else if (groupsColumns(first) && namesAmounts(rows.slice(end))) end++;
  else if (isUsualHeader(rows.slice(end))) end++;
  const names = mergeHeaders(
    end - start > 1 ? [spread(rows[start]!, rows[end - 1]!.length), rows[end - 1]!] : [first],
  );

  if (!givesUnits(rows.slice(end))) return { start, end, names };
  return { start, end: end + 1, names: withUnits(names, rows[end]!) };
}

/** Titles and notes above the table fill fewer cells than its rows do. */
function firstTableRow(rows: string[][]): number {
  const counts = rows.map((row) => filled(row).length);
  const widest = Math.max(...counts);
  // A header may leave the corner above the row names empty.
  const isWide = (count: number, i: number) =>
    count > widest / 2 || (widest === 2 && rows[i]!.length === 2 && rows[i]![0] === "");
  return Math.max(counts.findIndex(isWide), 0);
}

/** Whether a first row holds values, so that the file has no header. */
function isRecord(row: string[]): boolean {
  const hasAmount = row.some((cell) => isAmount(cell) && !/^\d{4}-\d\d/.test(cell));
  const isEntry = row.some((cell) => MONEY.test(cell)) && /\p{L}/u.test(row.slice(1).join(""));
  return isEntry || (hasAmount && (isAmount(row[0] ?? "") || filled(row).length <= 4));
}

/** A merged cell is exported as a label and then blanks, or as the label repeated. */
function groupsColumns(row: string[]): boolean {
  if (row.some((cell) => MONEY.test(cell))) return false;
  const first = row.findIndex(Boolean);
  const labels = row.slice(first, row.findLastIndex(Boolean) + 1);
  return labels.some((label, i) => label === "" || label === labels[i - 1]);
}

function spread(groups: string[], width: number): string[] {
  let group = "";
  return Array.from({ length: width }, (_, i) => (group = groups[i] || group));
}

/** Whether a row has only such names as "Item" and "Cost", and amounts stand under one of them. */
function isUsualHeader([row = [], ...body]: string[][]): boolean {
  const isOverAmounts = (_: string, x: number) => body.every((cells) => isAmount(cells[x] ?? ""));
  return row.length > 1 && body.length > 0 && row.every(isHeaderWord) && row.some(isOverAmounts);
}

/** Whether a row has only words, some over amounts, and is full but for the columns that name the rows. */
function namesAmounts([row = [], ...body]: string[][]): boolean {
  const start = row.findIndex(Boolean);
  const isFull = row.slice(Math.max(start, 1)).every((cell) => cell && !isAmount(cell));
  return isFull && row.some((_, x) => x >= start && holdsAmounts(body, x));
}
