import type { Element } from "domhandler";
import { findAll, findOne } from "domutils";
import type { Block } from "../document";
import { childrenNamed } from "../markup";
import { blocksByRow } from "../table";
import { lineOf } from "./text";

/** Spans are copied out, so these keep a small table from growing into a huge one. */
const MAX_SPANNED_COLUMNS = 50;
const MAX_REPEATED_LENGTH = 300;

/** Whether a table only arranges a page, so that its cells are to be read as running text. */
export function isLayout(table: Element): boolean {
  if (table.attribs.role === "presentation") return true;
  const rows = rowsOf(table).map(cellsOf);
  if (rows.every((cells) => cells.length < 2)) return true;
  if (rows[0]?.every((cell) => cell.name === "th")) return false;
  return findOne(({ name }) => /^(table|pre|h[1-3])$/.test(name), table.children) !== null;
}

export function htmlTableBlocks(table: Element): Block[] {
  const rows = rowsOf(table);
  const firstBodyRow = rows.findIndex((row) => !isHeaderRow(row));
  // A table that is bold throughout says nothing about its header.
  const headerCount = Math.max(firstBodyRow, 0);
  return blocksByRow(gridOf(rows, headerCount), headerCount).flatMap((blocks, i) => {
    const anchor = rows[i]?.attribs.id;
    return anchor ? blocks.map((block) => ({ ...block, anchor })) : blocks;
  });
}

export function rowsOf(table: Element): Element[] {
  return childrenNamed(table, "thead", "tbody", "tfoot", "tr").flatMap((child) =>
    child.name === "tr" ? [child] : childrenNamed(child, "tr"),
  );
}

function cellsOf(row: Element): Element[] {
  return childrenNamed(row, "th", "td");
}

function isHeaderRow(row: Element): boolean {
  if ((row.parent as Element).name === "thead") return true;
  return cellsOf(row).every((cell) => cell.name === "th" || isBold(cell));
}

function isBold(cell: Element): boolean {
  const bold = findAll(({ name }) => name === "b" || name === "strong", cell.children);
  return bold.map(lineOf).join(" ").length >= lineOf(cell).length;
}

/** A cell is repeated in each row that it spans, and a header in each column too. */
function gridOf(rows: Element[], headerCount: number): string[][] {
  const grid = rows.map((): string[] => []);
  rows.forEach((row, y) => {
    const cells = cellsOf(row);
    const spreads = y < headerCount && cells.length > 1;
    let x = 0;
    for (const cell of cells) {
      while (grid[y]![x] !== undefined) x++;
      const text = cellText(cell);
      const spans = x < MAX_SPANNED_COLUMNS;
      const width = spans ? Math.min(span(cell.attribs.colspan), MAX_SPANNED_COLUMNS - x) : 1;
      const height = spans ? span(cell.attribs.rowspan) : 1;
      const copy = text.length <= MAX_REPEATED_LENGTH ? text : "";
      for (const spanned of grid.slice(y, y + height)) {
        for (let i = 0; i < width; i++) spanned[x + i] = i === 0 || spreads ? copy : "";
      }
      grid[y]![x] = text;
    }
  });
  return grid.map((row) => Array.from(row, (cell) => cell ?? ""));
}

/** A tick or a cross is often an image, whose `alt` is the cell's value. */
function cellText(cell: Element): string {
  return (
    lineOf(cell) ||
    (findOne(({ name }) => name === "img", cell.children)?.attribs.alt?.trim() ?? "")
  );
}

function span(attribute: string | undefined): number {
  return Math.max(parseInt(attribute ?? "") || 1, 1);
}
