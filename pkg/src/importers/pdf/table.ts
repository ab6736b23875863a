import { countWords, paragraph } from "../blocks";
import type { Block } from "../document";
import { isHeaderWord, isLabelled as areLabels } from "../labels";
import { recordWriter } from "../record";
import { blocksByRow, filled, isAmount } from "../table";
import type { Column } from "./geometry";
import { isLabelled, labelledBlocks } from "./labelled";
import { type Row, textsOf } from "./row";

/** A table as it was found, by its rules or by how its cells line up. */
export interface Table {
  rows: Row[];
  /** How many of the first rows plainly head it. */
  headers: number;
  /** The room that each column takes: between its rules, or else that of its text. */
  columns?: Column[];
}

function isBold({ cells }: Row): boolean {
  return cells.every(({ text, bold }) => bold || !text);
}

/** The blocks of each row. */
export function pdfTableBlocks({ rows, headers }: Table): Map<Row, Block[]> {
  const body = rows.filter((row) => row.aside === undefined);
  const top = body.slice(0, Math.max(headers, 1));
  const once = body.filter((row, i) => i < top.length || !top.some((it) => isRepeat(it, row)));
  if (isLabelled(once)) return new Map([[rows[0]!, labelledBlocks(rows)]]);

  const marked = Math.min(headers || (once.length < body.length ? 1 : 0), once.length - 1);
  const texts = once.map(textsOf);
  const repeated = once.map(({ cells }) => cells.map(({ repeated = false }) => repeated));
  const written =
    marked === 0 && opensWithRecord(texts)
      ? texts.map(recordWriter([], texts))
      : blocksByRow(texts, marked, repeated);
  const blocks = new Map(once.map((row, i) => [row, written[i]!]));
  const blocksOf = (row: Row) => (row.aside ? [paragraph(row.aside)] : (blocks.get(row) ?? []));
  return new Map(rows.map((row) => [row, blocksOf(row).map((it) => ({ ...it, ...row.origin }))]));
}

/** Whether nothing tells the first row from the others, so that it may as well be one of them. */
function opensWithRecord([first = [], ...body]: string[][]): boolean {
  if (first.length < 3 || body.length === 0 || !first.every(Boolean)) return false;
  if (first.some(isHeaderWord) || areLabels([first, ...body])) return false;
  const shapeOf = (text: string) =>
    `${/\d/.test(text)} ${/\p{Ll}/u.test(text)} ${countWords(text) > 3}`;
  return first.every((text, x) => {
    const values = filled(body.map((row) => row[x] ?? ""));
    return values.filter((it) => shapeOf(it) === shapeOf(text)).length > values.length / 2;
  });
}

/** How many of the first rows are set apart by their type, and hold no figures. */
export function boldHeaders(rows: Row[]): number {
  const body = rows.filter((row) => row.aside === undefined);
  const count = body.findIndex((row) => !isBold(row) || textsOf(row).some(isAmount));
  const isGroupName = (i: number) => i > 0 && filled(textsOf(body[i]!).slice(1)).length === 0;
  const end = body.slice(0, Math.max(count, 0)).findIndex((_, i) => isGroupName(i));
  return Math.max(end < 0 ? count : end, 0);
}

export function isRepeat(a: Row, b: Row): boolean {
  return (
    a.aside === undefined && !textsOf(a).some(isAmount) && textsOf(a).join() === textsOf(b).join()
  );
}
