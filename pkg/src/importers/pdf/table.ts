import { paragraph } from "../blocks";
import type { Block } from "../document";
import { blocksByRow, filled, isAmount } from "../table";
import { isLabelled, labelledBlocks } from "./labelled";
import { type Row, textsOf } from "./row";

/** A table as it was found, by its rules or by how its cells line up. */
export interface Table {
  rows: Row[];
  /** How many of the first rows plainly head it. */
  headers: number;
}

function isBold({ cells }: Row): boolean {
  return cells.every(({ text, bold }) => bold || !text);
}

/** Whether `table` goes on from the page before: it has the same columns, and no other header. */
export function continues(earlier: Table, table: Table): boolean {
  const [first, last] = [table.rows[0]!, earlier.rows.at(-1)!];
  if (first.origin.page !== last.origin.page! + 1 || first.cells.length !== last.cells.length)
    return false;
  if (earlier.rows.some((row, i) => i <= earlier.headers && isRepeat(row, first))) return true;
  const kinds = (row: Row) =>
    textsOf(row).map((text) => text && (/\d/.test(text) ? "figure" : "words"));
  return (
    table.headers === 0 &&
    kinds(first).every(
      (kind, x) =>
        !kind ||
        earlier.rows
          .slice(Math.max(earlier.headers, 1))
          .slice(-20)
          .some((row) => kinds(row)[x] === kind),
    )
  );
}

export function pdfTableBlocks({ rows, headers }: Table): Block[] {
  const body = rows.filter((row) => row.aside === undefined);
  const top = body.slice(0, Math.max(headers, 1));
  const once = body.filter((row, i) => i < top.length || !top.some((it) => isRepeat(it, row)));
  if (isLabelled(once)) return labelledBlocks(rows);

  const marked = headers || (once.length < body.length ? 1 : 0);
  const written = blocksByRow(
    once.map(textsOf),
    Math.min(marked, once.length - 1),
    once.map(({ cells }) => cells.map(({ repeated = false }) => repeated)),
  );
  const blocks = new Map(once.map((row, i) => [row, written[i]!]));
  return rows.flatMap((row) =>
    (row.aside ? [paragraph(row.aside)] : (blocks.get(row) ?? [])).map((block) => ({
      ...block,
      ...row.origin,
    })),
  );
}

/** How many of the first rows are set apart by their type, and hold no figures. */
export function boldHeaders(rows: Row[]): number {
  const body = rows.filter((row) => row.aside === undefined);
  const count = body.findIndex((row) => !isBold(row) || textsOf(row).some(isAmount));
  const isGroupName = (i: number) => i > 0 && filled(textsOf(body[i]!).slice(1)).length === 0;
  const end = body.slice(0, Math.max(count, 0)).findIndex((_, i) => isGroupName(i));
  return Math.max(end < 0 ? count : end, 0);
}

function isRepeat(a: Row, b: Row): boolean {
  return (
    a.aside === undefined && !textsOf(a).some(isAmount) && textsOf(a).join() === textsOf(b).join()
  );
}
