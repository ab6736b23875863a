import { countWords, endsSentence, opensItem, opensWithBullet } from "../blocks";
import { type Run, runsOf } from "../runs";
import { isAmount, isNone } from "../table";
import {
  type Box,
  type Column,
  isFlush,
  middleOf,
  onOneBaseline,
  overlaps,
  type Span,
} from "./geometry";
import { GOES_ON } from "./going-on";
import { hangsFrom, rowStepOf } from "./line-roles";
import { type Cell, cellOf, type Line, sameSize } from "./lines";
import { areAligned, withoutOverruns } from "./overruns";
import type { BodyStyle } from "./style";

/** In units of the font size: the widest gap between rows, and between the lines of a cell. */
export const ROW_GAP = 3.2;
export const WRAP_GAP = 1.55;
/** That of padded cells or empty rows, past which only a row that plainly fits goes on. */
const WIDEST_ROW_GAP = 8;
const TALLEST_CELL_LINES = 12;
const NARROWEST_GUTTER = 0.3;
const MOST_HEADER_LINES = 3;
const MOST_COLUMNS = 64;

/** Lines whose cells keep to the same columns, with clear gutters between them. */
export interface Aligned {
  lines: Line[];
  columns: Column[];
  /** Those of `lines` that run across the columns, between two rows. */
  asides: Set<Line>;
  /** The lines of its header that do not keep to the columns. */
  above: Line[];
}

/** Cuts lines into stretches of running text and tables, which may cross pages. */
export function findTables(lines: Line[], body: BodyStyle): (Line[] | Aligned)[] {
  const parts: (Line[] | Aligned)[] = [];
  let textStart = 0;
  for (let i = 0; i < lines.length;) {
    const table = opensRow(lines, i) ? grow(lines, i) : undefined;
    if (table && isTable(table) && !isCode(table, body)) {
      const above = headerAbove(lines.slice(Math.max(textStart, i - MOST_HEADER_LINES), i), table);
      parts.push(lines.slice(textStart, i - above.length), { ...table, above });
      textStart = i + table.lines.length;
    }
    i += Math.max(table?.lines.length ?? 1, 1);
  }
  return [...parts, lines.slice(textStart)];
}

/** A cell that bridges gutters, cut where its text has gaps in them, if it has. */
export function cutAt(cell: Cell, columns: Column[]): Cell[] | undefined {
  const hits = (box: Column) => columns.filter((column) => overlaps(column, box));
  if (hits(cell).length < 2) return [cell];
  const isOne = (a: Span, b: Span) =>
    b.left - a.right < NARROWEST_GUTTER * cell.size ||
    hits({ left: a.left, right: b.right }).length < 2;
  const cells = runsOf(cell.spans, isOne).map((spans) => cellOf(spans, cell));
  return cells.every((it) => hits(it).length < 2) ? cells : undefined;
}

/** Takes lines from the end of `lines` for as long as they hold only names over the columns. */
function headerAbove(lines: Line[], { lines: [first], columns }: Aligned): Line[] {
  const above: Line[] = [];
  if (columns.length < 3 || first!.cells.some(({ text }) => text.endsWith(":"))) return above;
  const hasHeader = !hasAmount(first!);
  for (const line of lines.toReversed()) {
    const below = above[0] ?? first!;
    const step = (below.y - line.y) / line.size;
    const isNear =
      line.page === below.page && step > 0.5 && step < 2.4 && sameSize(below, line, 0.15);
    const isOver =
      line.left > columns[0]!.right ||
      (line.cells.length > 1 && (!hasHeader || first!.left > columns[0]!.right));
    const isName = ({ text }: Cell) =>
      !isAmount(text) && !endsSentence(text) && countWords(text) <= 6;
    // One name over all the columns is the table's title.
    const isTitle =
      line.cells.length === 1 &&
      Math.abs(middleOf(line) - (columns[0]!.left + columns.at(-1)!.right) / 2) < 3 * line.size;
    const isGroups = line.cells.length > 2 && line.cells.length < columns.length;
    if (!isNear || !(isOver || isGroups) || isTitle || !line.cells.every(isName)) break;
    // Bold labels beside plain values are no header, and what stands over them names a panel.
    if (first!.cells[0].bold && !first!.bold) break;
    above.unshift(line);
  }
  return above;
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
    if (next.spans[0].wraps && next.cells.length > 1) return right < next.cells[1]!.left;
    if (line.cells.length > 1 || next.y < line.y || next.y - line.y > WRAP_GAP * line.size)
      return false;
  }
  return false;
}

function grow(lines: Line[], start: number): Aligned {
  const first = lines[start]!;
  const [taken, asides]: [Line[], Set<Line>] = [[], new Set()];
  let [columns, kept]: [Column[], Column[]] = [[], []];
  let [end, top, bottom, size] = [start, first.y, first.y, first.size];

  for (let i = start; i < lines.length; i++) {
    const previous = lines[Math.max(i - 1, start)]!;
    const line = withoutOverruns(fitted(lines[i]!, columns), lines, i, start);
    const turnsPage = line.page !== previous.page;
    const gap = turnsPage ? 0 : line.y - bottom;
    if (
      (gap > ROW_GAP * size &&
        !hasTallNeighbour(lines, i, bottom) &&
        !(
          i === end &&
          gap < WIDEST_ROW_GAP * size &&
          fitsExactly(lines.slice(i, i + 6), taken, columns)
        )) ||
      line.size > size * 1.15 ||
      (i === start + 1 && line.size < size * 0.6)
    )
      break;
    if (!turnsPage && line.y < previous.y - line.size && line.left < previous.left) break;
    // No cell starts far above its table: this is the page's next column.
    if (!turnsPage && line.y < top - (TALLEST_CELL_LINES / 2) * size) break;
    // A first line that spans the columns of the next is a caption.
    if (i === start + 1 && subdivides(line, first)) break;
    if (end > start + 1 && opensAnother(line, taken[end - start - 1]!, first, columns)) break;
    if (end > start + 1 && namesFigures(line, taken.slice(0, end - start), lines[i + 1])) break;
    const isHeadedAgain = i === end + 1 && !turnsPage && line.text === first.text;
    if (isHeadedAgain && renames(previous, lines[start - 1])) break;
    if (i > start && leavesLabels(line, previous, first)) break;
    const widened =
      withCells(columns, line.cells) ?? withCells(united(columns, line, taken), line.cells);
    // With its columns elsewhere, it is joined to this one later, or is another.
    if (
      turnsPage &&
      widened &&
      widened.length - columns.length > line.cells.length / 2 &&
      line.cells.length > 1
    )
      break;
    // Past a heading, a row that needs other columns belongs to another table.
    const isCrowded = line.cells.some(
      (cell, x) =>
        x > 0 && columns.some((it) => overlaps(it, cell) && overlaps(it, line.cells[x - 1]!)),
    );
    if (
      i > end &&
      previous.bold &&
      line.cells.length > 1 &&
      (isCrowded || (widened?.length !== columns.length && !hasAmount(line)))
    )
      break;
    if (!widened) {
      if (
        (end < start + 2 && !isHeader(first)) ||
        !isAside(line, lines.slice(i + 1, i + 4), columns)
      )
        break;
      asides.add(line);
    }

    taken.push(line);
    columns = widened ?? columns;
    if (turnsPage) top = line.y;
    bottom = turnsPage ? line.y : Math.max(bottom, line.y);
    size = Math.max(size, line.size);
    // A short line below a table fits its first column too, and counts only if more rows follow.
    const isWrap =
      end === i &&
      !turnsPage &&
      gap <= WRAP_GAP * size &&
      (line.spans[0].wraps ||
        !overlaps(line, columns[0]!) ||
        hangsFrom(previous, line, rowStepOf(taken)));
    const isInner = line.cells.length > 1 || (line.y <= bottom && line.left > previous.right);
    if (i === start || (widened && (isWrap || isInner))) [end, kept] = [i + 1, columns];
  }
  return { lines: taken.slice(0, end - start), columns: kept, asides, above: [] };
}

/** A cell that stands at the foot of a tall row is far from the row above, which ends at `bottom`. */
function hasTallNeighbour(lines: Line[], i: number, bottom: number): boolean {
  const { page, right, size } = lines[i]!;
  const isTop = ({ left, y }: Line) => left > right && y > bottom && y - bottom <= ROW_GAP * size;
  return lines
    .slice(i + 1, i + TALLEST_CELL_LINES)
    .some((it, k, below) => it.page === page && isTop(it) && below[k + 1]?.spans[0].wraps);
}

/** Whether the row that `lines` open has figures, and each cell in line with one of the table's. */
function fitsExactly(lines: Line[], taken: Line[], columns: Column[]): boolean {
  const first = lines[0]!;
  const cells = lines
    .filter(({ page, y }) => page === first.page && Math.abs(y - first.y) < first.size)
    .flatMap((line) => line.cells);
  const above = [taken[0]!, ...taken.slice(-TALLEST_CELL_LINES)].flatMap((line) => line.cells);
  const linesUp = (cell: Cell) =>
    above.some((it) => areAligned(it, cell) || (isAmount(cell.text) && isFlush(it, cell)));
  return (
    cells.length > 2 &&
    !first.bold &&
    cells.some(({ text }) => isAmount(text)) &&
    cells.every(linesUp) &&
    withCells(columns, cells)?.length === columns.length
  );
}

function isHeader(line: Line): boolean {
  return line.cells.length > 2 && !/\d|:/.test(line.text);
}

/** After a space or on a new page, names that stand between figures head the next table, bold or not. */
function namesFigures(line: Line, taken: Line[], next: Line | undefined): boolean {
  const row = taken.at(-1)!;
  if (!next || line.cells.length < 2 || /\d/.test(line.text) || !hasAmount(next)) return false;
  const isRepeated = taken.slice(0, MOST_HEADER_LINES).some(({ text }) => text === line.text);
  const figures = row.cells.slice(1).filter(({ text }) => isAmount(text));
  const names = line.cells.slice(1).filter((cell) => figures.some((it) => overlaps(it, cell)));
  const isName = ({ text }: Cell) => /\p{L}/u.test(text) && !isNone(text);
  const isApart =
    line.page === row.page
      ? line.y - row.y > 1.4 * Math.max(row.y - taken.at(-2)!.y, next.y - line.y, line.size)
      : names.length > 1;
  return (
    isApart &&
    !isRepeated &&
    names.length >= Math.max(figures.length, 1) &&
    names.every(isName) &&
    new Set(names.map(({ text }) => text)).size === names.length
  );
}

/** With its cells cut apart where a long one has come close to the next. */
function fitted(line: Line, columns: Column[]): Line {
  if (columns.length < 3 || line.cells.length < 2) return line;
  const cells = line.cells.flatMap((cell) => cutAt(cell, columns) ?? [cell]);
  return cells.length === line.cells.length ? line : { ...line, cells: cells as Run<Cell> };
}

/** A remark under a row, or the name of a group, does not end a table whose figures go on below. */
function isAside(line: Line, below: Line[], columns: Column[]): boolean {
  const next = below.find(({ cells }) => cells.length > 1);
  if (!next || line.cells.length > 1 || columns.length < 3) return false;
  const { cells } = fitted(next, columns);
  return (
    cells.length > Math.max(columns.length / 2, 2) &&
    cells.some(({ text }) => isAmount(text)) &&
    withCells(columns, cells)?.length === columns.length
  );
}

/** Labels and their values end at a heading, and where the panel beside them starts. */
function leavesLabels(line: Line, previous: Line, first: Line): boolean {
  const isLabelled = ({ cells }: Line) => cells[0].text.endsWith(":");
  if (!isLabelled(first) || first.cells.every(({ text }) => text.endsWith(":"))) return false;
  if (isLabelled(line)) return line.page === previous.page && line.y < previous.y - line.size / 2;
  return overlaps(line.cells[0], first.cells[0]) && line.y - previous.y > WRAP_GAP * line.size;
}

/** After a space or a heading, a bold line of names is the header of the next table. */
function opensAnother(line: Line, row: Line, first: Line, columns: Column[]): boolean {
  const isNames = line.cells.length > 1 && !/\d/.test(line.text);
  const isApart = line.page !== row.page || line.y - row.y > WRAP_GAP * line.size;
  const isRepeated = first.text.startsWith(line.cells[0].text);
  const isMarked = line.bold && (hasAmount(row) || !first.bold);
  // Under addresses side by side, each with a bold label, it need only have more columns.
  const isPastPanels = first.bold && !row.bold && line.cells.length > columns.length;
  return isNames && isApart && !isRepeated && Boolean(isMarked || isPastPanels);
}

/** Whether a heading names something else than that of the table above, such as a second account. */
function renames(heading: Line, earlier: Line | undefined): boolean {
  const isTitled = earlier?.cells.length === 1 && earlier.text !== heading.text;
  return isTitled && !GOES_ON.test(heading.text);
}

function hasAmount({ cells }: Line): boolean {
  return cells.some(({ text }) => isAmount(text));
}

function subdivides(line: Line, above: Line): boolean {
  const under = (cell: Cell) => line.cells.filter((below) => overlaps(cell, below)).length;
  // The name of two columns may fit in the gutter between them.
  const isGroup = (cell: Cell) =>
    under(cell) === 0 && cell.left > line.left && cell.right < line.right && !hasAmount(line);
  return (
    line.cells.length > above.cells.length &&
    above.cells.some((cell) => under(cell) > 1 || isGroup(cell))
  );
}

/** Short values may miss a header that is not aligned as they are, until a long one joins the two. */
function united(columns: Column[], { cells }: Line, above: Line[]): Column[] {
  const values = cells.length > 2 ? cells : cells.slice(1).filter(({ text }) => isAmount(text));
  const holds = (column: Column, line: Line) => line.cells.some((cell) => overlaps(cell, column));
  const isOne = (a: Column, b: Column) =>
    values.some((cell) => overlaps(cell, a) && overlaps(cell, b)) &&
    !above.some((line) => holds(a, line) && holds(b, line));
  return runsOf(columns, isOne).map((run) => ({ left: run[0].left, right: run.at(-1)!.right }));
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
function isCode({ lines }: Aligned, body: BodyStyle): boolean {
  return lines.every((line) => line.monospace && (!body.monospace || /[{};=]/.test(line.text)));
}

function isTable({ lines, columns }: Aligned): boolean {
  const [first] = lines;
  if (!first || columns.length < 2) return false;
  // A number that hangs beside its text opens a list item or a clause.
  const label = first.cells[0].text;
  const isNumber =
    /^(\[\d+\]|[A-Z]?\d+(\.\d+)+\.?)$/.test(label) ||
    (!label.includes(" ") && opensItem(`${label} `));
  if (isNumber && first.cells.length <= 2 && lines.every((line) => line.cells.length <= 2))
    return false;
  const isKeyed = ({ cells: [key, value] }: Line) =>
    value && isAmount(key.text) && key.right < (first.cells[1]?.left ?? NaN);
  const rowStarts = lines.filter(
    (line, i) =>
      i > 0 &&
      line.left < lines[i - 1]!.cells.at(-1)!.left &&
      !onOneBaseline(line, lines[i - 1]!) &&
      // Figures at the right of the first column may miss its header.
      (overlaps(line.cells[0], columns[0]!) || line.cells.length > 2 || isKeyed(line)) &&
      !overlaps(lines[i - 1]!.cells.at(-1)!, columns[0]!),
  );
  return rowStarts.length > 0;
}
