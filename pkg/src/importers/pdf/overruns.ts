/** A sheet lets a long text run on over its neighbours, yet it belongs to the column where it starts. */
import type { Run } from "../runs";
import { isAmount } from "../table";
import { middleOf, onOneBaseline } from "./geometry";
import { type Cell, isFigure, type Line } from "./lines";

const NEAR_LINES = 6;

/**
 * The line at `i` of a table that opens at `start`. A cell of it that reaches the next column, as the
 * rows around it have that column, takes only as much room as they do.
 */
export function withoutOverruns(line: Line, lines: Line[], i: number, start: number): Line {
  // What is drawn over the end of a text makes a line of its own.
  const next = lines[i + 1];
  const row = [...line.cells, ...(next && onOneBaseline(line, next) ? next.cells : [])];
  if (i === start || line.monospace || row.length < 2) return line;

  const near = lines.slice(Math.max(i - NEAR_LINES, start), i + NEAR_LINES + 1);
  const around = [lines[start]!, ...near]
    .filter((it) => it !== lines[i] && it.cells.length > 1)
    .map(({ cells }) => cells);
  const linesUp = (cell: Cell) => around.some((cells) => cells.some((it) => areAligned(it, cell)));
  const cells = line.cells.map((cell) => {
    const fitting = around.flatMap((cells) =>
      cells.filter(
        (it, x) =>
          Math.abs(it.left - cell.left) < 1 &&
          /[\p{L}\d]{2}/u.test(it.text) &&
          (cells[x + 1]?.left ?? Infinity) < cell.right,
      ),
    );
    if (fitting.length === 0 || isAmount(cell.text) || !row.every(linesUp)) return cell;
    return { ...cell, right: Math.min(...fitting.map(({ right }) => right)) };
  });
  return { ...line, cells: cells as Run<Cell> };
}

/** Words that end at one place are justified prose. */
export function areAligned(a: Cell, b: Cell): boolean {
  const offsets = [
    a.left - b.left,
    middleOf(a) - middleOf(b),
    isFigure(b) ? a.right - b.right : NaN,
  ];
  return offsets.some((offset) => Math.abs(offset) < 1);
}
