import type { Block } from "../document";
import { runsOf } from "../runs";
import { blocksByRow, filled } from "../table";
import type { Unwrap } from "../unwrap";
import { commonest } from "./commonest";
import { type Column, overlaps, type Table, WRAP_GAP } from "./find-tables";
import type { Line } from "./lines";
import type { Box } from "./page";

export function pdfTableBlocks({ lines, columns }: Table, unwrap: Unwrap): Block[] {
  const columnOf = (cell: Column) => columns.findIndex((column) => overlaps(column, cell));
  const cellsOf = (row: Line[]) => {
    const cells = row.flatMap((line) => line.cells);
    return columns.map((_, i) => unwrap(cells.filter((c) => columnOf(c) === i).map((c) => c.text)));
  };

  const drawn = runsOf(lines, (a, b) => staysInRow(a, b, columnOf));
  const header = cellsOf(drawn[0]!).join();
  const once = drawn.filter((row, i) => i === 0 || cellsOf(row).join() !== header);
  const rows = runsOf(once, (a, b) => isOverflow(a.at(-1)!, b[0], cellsOf(b))).map((run) =>
    run.flat(),
  );
  const cells = withHeadersAligned(rows.map(cellsOf), columns);
  const isMarked = once.length < drawn.length || standsOut(rows);
  return blocksByRow(cells, isMarked ? 1 : 0).flatMap((blocks, i) =>
    blocks.map((block) => ({ ...block, page: rows[i]![0]!.page })),
  );
}

/** Cells are drawn from left to right, so a step back to the left opens a row. */
function staysInRow(previous: Line, line: Line, columnOf: (cell: Box) => number): boolean {
  const [from, to] = [columnOf(previous.cells.at(-1)!), columnOf(line.cells[0])];
  if (to !== from) return to > from;
  return to > 0 || (line.page === previous.page && line.y - previous.y <= WRAP_GAP * line.size);
}

/** Whether a row is the rest of the one above: cut by a page break, or drawn a line at a time. */
function isOverflow(above: Line, line: Line, cells: string[]): boolean {
  const isClose = line.page !== above.page || line.y - above.y <= WRAP_GAP * line.size;
  const texts = filled(cells);
  return (
    isClose &&
    texts.length < cells.length &&
    texts.every((text) => /^\p{Ll}/u.test(text)) &&
    (cells[0] === "" || texts.length === 1)
  );
}

/** Whether the first row has a font of its own, as a bold header does. */
function standsOut([first = [], ...body]: Line[][]): boolean {
  const spans = body.flat().flatMap((line) => line.spans);
  const bodyFont = commonest(
    spans,
    (span) => span.font,
    (span) => span.text.length,
  );
  return first.every((line) => line.spans.every((span) => span.font !== bodyFont));
}

/** A centred header may miss the short values under it: it goes to the nearest column without one. */
function withHeadersAligned([header = [], ...body]: string[][], columns: Column[]): string[][] {
  const aligned = [...header];
  const hasValues = (i: number) => body.some((row) => row[i]);
  const distance = (a: number, b: number) => Math.abs(columns[a]!.left - columns[b]!.left);
  header.forEach((text, i) => {
    if (!text || hasValues(i)) return;
    const [nearest] = [i - 1, i + 1]
      .filter((j) => aligned[j] === "" && hasValues(j))
      .sort((a, b) => distance(a, i) - distance(b, i));
    if (nearest !== undefined) [aligned[nearest], aligned[i]] = [text, ""];
  });
  const isUsed = columns.map((_, i) => aligned[i] !== "" || hasValues(i));
  return [aligned, ...body].map((row) => row.filter((_, i) => isUsed[i]));
}
