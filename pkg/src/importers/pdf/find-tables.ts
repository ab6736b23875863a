import { opensItem, opensWithBullet } from "../blocks";
import { type Line, onOneBaseline } from "./lines";
import type { Box } from "./page";
import type { BodyStyle } from "./style";

/** In units of the font size: the widest gap between rows, and between the lines of a cell. */
export const ROW_GAP = 3.2;
export const WRAP_GAP = 1.55;
const TALLEST_CELL_LINES = 12;
const MOST_COLUMNS = 64;

export interface Column {
  left: number;
  right: number;
}

/** Lines whose cells keep to the same columns, with clear gutters between them. */
export interface Table {
  lines: Line[];
  columns: Column[];
}

/** Cuts a document's lines into stretches of running text and tables, which may cross pages. */
export function findTables(lines: Line[], body: BodyStyle): (Line[] | Table)[] {
  const parts: (Line[] | Table)[] = [];
  let textStart = 0;
  for (let i = 0; i < lines.length;) {
    const table = opensRow(lines, i) ? grow(lines, i) : undefined;
    if (table && isTable(table) && !isCode(table, body)) {
      parts.push(lines.slice(textStart, i), table);
      textStart = i + table.lines.length;
    }
    i += Math.max(table?.lines.length ?? 1, 1);
  }
  return [...parts, lines.slice(textStart)];
}

export function overlaps(a: Column, b: Column): boolean {
  return a.left < b.right && b.left < a.right;
}

/** A row opens with a line of several cells, or with a cell after which the text moves back up. */
function opensRow(lines: Line[], start: number): boolean {
  if (lines[start]!.cells.length > 1) return !opensWithBullet(lines[start]!.text);
  let right = -Infinity;
  for (let i = start; i < start + TALLEST_CELL_LINES; i++) {
    const [line, next] = [lines[i]!, lines[i + 1]];
    if (next?.page !== line.page) return false;
    right = Math.max(right, line.right);
    if (next.left > right) {
      const top = lines[start]!.y - (TALLEST_CELL_LINES / 2) * line.size;
      return next.y < line.y + line.size && next.y > top;
    }
    if (next.y < line.y || next.y - line.y > WRAP_GAP * line.size) return false;
  }
  return false;
}

function grow(lines: Line[], start: number): Table {
  const first = lines[start]!;
  let table: Table = { lines: [], columns: [] };
  let columns: Column[] = [];
  let [end, top, bottom, size] = [start, first.y, first.y, first.size];

  for (let i = start; i < lines.length; i++) {
    const [previous = first, line] = [lines[Math.max(i - 1, start)], lines[i]!];
    const turnsPage = line.page !== previous.page;
    const gap = turnsPage ? 0 : line.y - bottom;
    if (gap > ROW_GAP * size || line.size > size * 1.15) break;
    if (!turnsPage && line.y < previous.y - line.size && line.left < previous.left) break;
    // No cell starts far above its table: this is the page's next column.
    if (!turnsPage && line.y < top - (TALLEST_CELL_LINES / 2) * size) break;
    // A first line that spans the columns of the next is a caption.
    if (i === start + 1 && subdivides(line, first)) break;
    const widened = withCells(columns, line.cells);
    if (!widened) break;

    columns = widened;
    if (turnsPage) top = line.y;
    bottom = turnsPage ? line.y : Math.max(bottom, line.y);
    size = Math.max(size, line.size);
    // A short line below a table fits its first column too, and counts only if more rows follow.
    const isWrap =
      end === i && !turnsPage && gap <= WRAP_GAP * size && !overlaps(line, columns[0]!);
    const isInner = line.cells.length > 1 || (line.y <= bottom && line.left > previous.right);
    if (i === start || isWrap || isInner) [end, table] = [i + 1, { lines: [], columns }];
  }
  return { ...table, lines: lines.slice(start, end) };
}

function subdivides(line: Line, above: Line): boolean {
  return (
    line.cells.length > above.cells.length &&
    above.cells.some((cell) => line.cells.filter((below) => overlaps(cell, below)).length > 1)
  );
}

/** The columns widened to hold the cells, or nothing if a cell bridges a gutter. */
function withCells(columns: Column[], cells: Box[]): Column[] | undefined {
  const widened = [...columns];
  for (const { left, right } of cells) {
    const [hit, second] = widened.filter((column) => overlaps(column, { left, right }));
    if (second || widened.length > MOST_COLUMNS) return undefined;
    if (!hit) widened.push({ left, right });
    else
      widened[widened.indexOf(hit)] = {
        left: Math.min(hit.left, left),
        right: Math.max(hit.right, right),
      };
  }
  return widened.sort((a, b) => a.left - b.left);
}

/** Code lines up in columns too. */
function isCode({ lines }: Table, body: BodyStyle): boolean {
  return lines.every((line) => line.monospace && (!body.monospace || /[{};=]/.test(line.text)));
}

function isTable({ lines, columns }: Table): boolean {
  const [first] = lines;
  if (!first || columns.length < 2) return false;
  // A number that hangs beside its text opens a list item or a clause.
  const label = first.cells[0].text;
  const isNumber =
    /^(\[\d+\]|[A-Z]?\d+(\.\d+)+\.?)$/.test(label) ||
    (!label.includes(" ") && opensItem(`${label} `));
  if (isNumber && first.cells.length <= 2 && lines.every((line) => line.cells.length <= 2))
    return false;
  const rowStarts = lines.filter(
    (line, i) =>
      i > 0 &&
      line.left < lines[i - 1]!.cells.at(-1)!.left &&
      !onOneBaseline(line, lines[i - 1]!) &&
      overlaps(line.cells[0], columns[0]!) &&
      !overlaps(lines[i - 1]!.cells.at(-1)!, columns[0]!),
  );
  return rowStarts.length > 0;
}
