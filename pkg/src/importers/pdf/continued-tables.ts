/** A table keeps its headers where its rows go on: on the next page, or under a heading. */
import { isAmount } from "../table";
import { isFlush, middleOf, overlaps } from "./geometry";
import { isLabelled } from "./labelled";
import { type Line, originOf } from "./lines";
import { type Row, textsOf } from "./row";
import { isRepeat, type Table } from "./table";

const LONGEST_REMARK_LINES = 3;
/** The foot of a page and the head of the next, such as a bank's address and the account's number. */
const MOST_LINES_BETWEEN = 30;
const SAMPLED_ROWS = 20;
/** Fewer line up by chance. */
const FEWEST_COLUMNS = 3;

/** Those of a table's rows that stand together. */
export interface Stretch {
  table: Table;
  rows: Row[];
}

type Part = Line[] | Stretch;

/** On a `renamed` page, the same header again opens another table. */
export function withTablesJoined(parts: (Line[] | Table)[], renamed: Set<number>): Part[] {
  const joined: Part[] = [];
  for (const part of parts) {
    if (!Array.isArray(part)) addTable(part, joined, renamed);
    else for (const line of part) addLine(line, joined);
  }
  return joined;
}

/** One row is too few to be found as a table, but may be the last of one. */
function addLine(line: Line, joined: Part[]): void {
  const { cells } = line;
  const alone = { rows: [{ cells, origin: originOf([line]) }], headers: 0, columns: cells };
  if (cells.length >= FEWEST_COLUMNS && addToEarlier(alone, joined)) return;
  const last = joined.at(-1);
  if (Array.isArray(last)) last.push(line);
  else joined.push([line]);
}

function addTable(table: Table, joined: Part[], renamed: Set<number>): void {
  const last = joined.at(-1) ?? [];
  const isPastRemark = Array.isArray(last) && table.headers === 0 && isRemark(last);
  const before = isPastRemark ? joined.at(-2) : last;
  if (before && !Array.isArray(before) && continues(before.table, table, renamed)) {
    extend(before.table, table.rows);
    return extend(before, table.rows);
  }
  if (!addToEarlier(table, joined)) joined.push({ table, rows: [...table.rows] });
}

/** Whether a table near by took the rows. */
function addToEarlier(table: Table, joined: Part[]): boolean {
  for (const earlier of tablesNear(joined)) {
    const rows = inColumnsOf(earlier, table);
    if (!rows) continue;
    extend(earlier, rows);
    joined.push({ table: earlier, rows });
    return true;
  }
  return false;
}

function extend({ rows: all }: Table | Stretch, rows: Row[]): void {
  rows.forEach((it) => all.push(it));
}

/** A footnote, or "continued". */
function isRemark(lines: Line[]): boolean {
  return (
    lines.length <= LONGEST_REMARK_LINES &&
    lines.every(({ bold, text }) => !bold || /\bcont(inued|['’]?d)\b/i.test(text))
  );
}

/** The nearest first. */
function tablesNear(parts: Part[]): Table[] {
  const tables: Table[] = [];
  for (let i = parts.length - 1, lines = 0; i >= 0 && lines <= MOST_LINES_BETWEEN; i--) {
    const part = parts[i]!;
    if (!Array.isArray(part)) tables.push(part.table);
    lines += (Array.isArray(part) ? part : part.rows).length;
  }
  return tables;
}

/** Whether `table` goes on from the page before: it has the same columns, and no other header. */
function continues(earlier: Table, table: Table, renamed: Set<number>): boolean {
  const [first, last] = [table.rows[0]!, earlier.rows.at(-1)!];
  if (first.origin.page !== last.origin.page! + 1 || first.cells.length !== last.cells.length)
    return false;
  if (earlier.rows.some((row, i) => i <= earlier.headers && isRepeat(row, first)))
    return !renamed.has(first.origin.page);
  return table.headers === 0 && isLikeRowsOf(earlier, first);
}

/** The rows of a table with no header, if they stand just where those of `earlier` do. */
function inColumnsOf(earlier: Table, { rows, headers, columns = [] }: Table): Row[] | undefined {
  const wanted = earlier.columns ?? [];
  const pages = rows[0]!.origin.page! - earlier.rows.at(-1)!.origin.page!;
  if (
    headers > 0 ||
    columns.length < FEWEST_COLUMNS ||
    pages > 1 ||
    !textsOf(rows[0]!).some(isAmount)
  )
    return;
  if (isLabelled(earlier.rows.slice(0, SAMPLED_ROWS))) return;
  const places = columns.map((column) => wanted.findIndex((it) => overlaps(it, column)));
  if (places.includes(-1) || new Set(places).size < places.length) return;
  const linedUp = columns.filter((column, x) => {
    const its = wanted[places[x]!]!;
    return isFlush(column, its) || Math.abs(middleOf(column) - middleOf(its)) < 1;
  });
  if (linedUp.length < 0.75 * columns.length) return;
  const moved = rows.map((row) => ({
    ...row,
    cells: wanted.map((_, x) => row.cells[places.indexOf(x)] ?? { text: "" }),
  }));
  return isLikeRowsOf(earlier, moved[0]!) ? moved : undefined;
}

/** Whether a row has figures and words where the table has, in the columns that it has filled. */
function isLikeRowsOf({ rows, headers }: Table, row: Row): boolean {
  const kindsOf = (row: Row) =>
    textsOf(row).map((text) => text && (/\d/.test(text) ? "figure" : "words"));
  const above = rows.slice(Math.max(headers, 1, rows.length - SAMPLED_ROWS)).map(kindsOf);
  const isKnown = (kind: string, x: number) => above.some((kinds) => kinds[x] === kind);
  const isUnused = (x: number) => above.length > 0 && above.every((kinds) => !kinds[x]);
  return kindsOf(row).every((kind, x) => !kind || isKnown(kind, x) || isUnused(x));
}
