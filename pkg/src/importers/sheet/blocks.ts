import { countWords, paragraph } from "../blocks";
import { isTitle, recordsOf } from "../csv/records";
import type { Block } from "../document";
import { isLabelled } from "../labels";
import { AFTER_CARET, withoutTypedMarks } from "../note-marks";
import type { Pace } from "../pace";
import { runsOf } from "../runs";
import { filled, holdsAmounts, isAmount } from "../table";
import { isPlaceholder } from "../title";
import type { GridRow } from "./grid";

const SAMPLED_ROWS = 20;
const LONGEST_TITLE_WORDS = 15;

export interface Sheet {
  name: string;
  rows: GridRow[];
  /** From its text boxes, its header and its footer. */
  remarks?: Block[];
}

/** Each sheet under its name, and each table on it under its title. */
export async function workbookBlocks(sheets: Sheet[], pace: Pace): Promise<Block[]> {
  const used = sheets.filter(({ rows, remarks }) => rows.length > 0 || remarks?.length);
  const blocks: Block[][] = [];
  for (const { name, rows, remarks = [] } of used) {
    const heading: Block = { kind: "heading", level: 2, text: name || "Sheet" };
    let needsHeading = used.length > 1 || !isPlaceholder(name);
    for (const table of tablesOf(rows)) {
      const { notes, records } = await contentOf(
        table.map(({ cells }) => cells),
        pace,
      );
      const hasTitle =
        records.length > 0 && isTitle(notes[0]) && countWords(notes[0]) <= LONGEST_TITLE_WORDS;
      const names = hasTitle ? [...(isPlaceholder(name) ? [] : [name]), notes[0]] : [name];
      const byCells = new Map(table.map((row) => [row.cells, row]));
      for (const { record } of records) {
        if (!record) continue;
        record.head.name ??= names.join(": ");
        const row = byCells.get(record.cells);
        record.stored = row?.stored;
        record.repeated = row?.repeated;
      }
      // The sheet's name also ends the section of the table before.
      if (needsHeading) blocks.push([heading]);
      if (hasTitle) blocks.push([{ kind: "heading", level: 3, text: notes.shift()! }]);
      blocks.push(notes.map(paragraph), records);
      needsHeading = hasTitle;
    }
    if (remarks.length > 0) blocks.push(needsHeading ? [heading] : [], remarks);
  }
  return withoutTypedMarks(blocks.flat(), AFTER_CARET);
}

/** Lines of one cell each are a table only as a long column, whose first cell is its header. */
async function contentOf(table: string[][], pace: Pace) {
  const isText = table.length <= SAMPLED_ROWS && table.every((row) => filled(row).length === 1);
  return isText ? { notes: table.flatMap(filled), records: [] } : recordsOf(table, pace);
}

/** Empty rows part one table from the next, but also the groups of rows within one. */
function tablesOf(rows: GridRow[]): GridRow[][] {
  const tables: GridRow[][] = [];
  let lead: GridRow | undefined;
  const parted = runsOf(rows, (_, row) => !row.isApart).flatMap(apartAtHeaders);
  // Lines that stand alone belong to the rows under them, as their title.
  for (const group of runsOf(parted, (above) => !above.some(isWide))) {
    const run = group.flat();
    const open = tables.at(-1);
    if (open && (!lead || continues(open, lead, run))) {
      for (const row of run) open.push(row);
    } else {
      tables.push(run);
      lead = undefined;
    }
    lead ??= run.find(isWide);
  }
  return tables.map(withoutEmptyColumns);
}

function isWide({ cells }: GridRow): boolean {
  return filled(cells).length > 1;
}

/** A bold header opens a table even where no empty row parts it from the one above. */
function apartAtHeaders(run: GridRow[]): GridRow[][] {
  const opens = (above: GridRow, row: GridRow) =>
    row.isBold && !above.isBold && isWide(above) && filled(row.cells).length > 2 && !hasNumber(row);
  return runsOf(run, (above, row) => !opens(above, row));
}

function hasNumber({ cells }: GridRow): boolean {
  return cells.some(isAmount);
}

/** Whether `run` holds more rows of the table whose first full row is `lead`. */
function continues(table: GridRow[], lead: GridRow, run: GridRow[]): boolean {
  const start = run.slice(0, SAMPLED_ROWS).findIndex(isWide);
  if (start < 0) return false;
  const first = run[start]!;
  const outside = first.cells.filter((cell, x) => cell && !lead.cells[x]).length;
  const sample = (rows: GridRow[]) =>
    withoutEmptyColumns(rows.slice(0, SAMPLED_ROWS)).map(({ cells }) => cells);
  if (outside > 1 || isLabelled(sample(table).filter((row) => filled(row).length > 1)))
    return false;
  if (table.at(-1) === lead && outside === 0 && !hasNumber(lead)) return !first.isBold;
  if (run[start + 1] && isLabelled(sample(run.slice(start)))) return false;
  if (hasNumber(first)) return true;
  const body = run.slice(start + 1, SAMPLED_ROWS).map(({ cells }) => cells);
  const heads = (cell: string, x: number) =>
    cell && (holdsAmounts(body, x) || (body.length === 1 && isAmount(body[0]![x]!)));
  return body.length === 0 || (outside === 0 && !first.isBold && !first.cells.some(heads));
}

function withoutEmptyColumns(rows: GridRow[]): GridRow[] {
  const used = rows[0]!.cells.map((_, x) => rows.some(({ cells }) => cells[x]));
  if (used.every(Boolean)) return rows;
  const isUsed = (_: unknown, x: number) => used[x];
  return rows.map((row) => ({
    ...row,
    cells: row.cells.filter(isUsed),
    stored: row.stored.filter(isUsed),
    repeated: row.repeated?.filter(isUsed),
  }));
}
