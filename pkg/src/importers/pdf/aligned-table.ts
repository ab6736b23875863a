/** The rows and headers of a table whose cells line up. */
import { countWords } from "../blocks";
import { filled, isAmount } from "../table";
import { commonest } from "./commonest";
import { type Aligned, cutAt, WRAP_GAP } from "./find-tables";
import { type Box, type Column, overlaps } from "./geometry";
import type { Join } from "./join";
import {
  breaksOff,
  hangsFrom,
  isTypedRule,
  rowStepOf,
  withSignsJoined,
  wordsOver,
  wrapsFrom,
} from "./line-roles";
import { isFigure, type Line, originOf } from "./lines";
import type { Row } from "./row";
import { headerRows, spread } from "./stacked-header";
import { boldHeaders, type Table } from "./table";
import { columnsUnder, inColumns } from "./table-columns";

/** In units of the font size. */
const WORD_WIDTH = 4;

export function alignedTable(table: Aligned, join: Join): Table {
  const { above, columns: found } = table;
  const asides = new Set(table.asides);
  const worded = table.lines.filter((line) => !isTypedRule(line));
  const lines = worded.length > 0 ? worded : table.lines;
  const isAside = ([first]: Line[]) => asides.has(first!);
  const cellsOf = (row: Line[]) =>
    isAside(row) ? [] : withSignsJoined(row.flatMap((line) => line.cells));
  const rowOf = (row: Line[], parts: Box[][]): Row => ({
    cells: parts.map((it) => ({ text: join(it), bold: it.every(({ bold }) => bold) })),
    origin: originOf(row),
    ...(isAside(row) && { aside: join(row) }),
  });
  const textsOf = (row: Line[]) => inColumns(cellsOf(row), found).map(join);

  const drawn = drawnRows({ ...table, lines });
  const header = textsOf(drawn[0]!).join();
  const once = drawn.filter(
    (row, i) => i === 0 || /\d/.test(header) || textsOf(row).join() !== header,
  );
  const rowStep = rowStepOf(lines);
  const whole: Line[][] = [];
  for (const row of once) {
    const open = whole.at(-1);
    if (open && !isAside(open) && isOverflow(open, row, textsOf(row), found, rowStep))
      open.push(...row);
    else whole.push([...row]);
  }
  for (const line of loneNames(whole, found[0]!)) asides.add(line);

  const hasAmount = (row: Line[]) => textsOf(row).some(isAmount);
  const isUnderGroups = (above.at(-1)?.cells.length ?? NaN) < cellsOf(whole[0]!).length - 1;
  const isMarked =
    once.length < drawn.length ||
    standsOut(whole) ||
    (above.length > 0 && !hasAmount(whole[0]!) && (isUnderGroups || whole.some(hasAmount)));
  const bold = boldHeaders(whole.map((row) => rowOf(row, inColumns(cellsOf(row), found))));
  const stacked = headerRows(whole.map(cellsOf), Math.max(bold, 1));
  const count = stacked > 1 ? stacked : bold || Number(isMarked);

  // A name over several columns must not shape them, on the first page or where it is repeated.
  const upper = [...above.map((line) => [line]), ...whole.splice(0, Math.max(count - 1, 0))];
  const repeats = new Set(upper.map(join));
  const body = whole.filter((row, i) => i === 0 || !repeats.has(join(row)));
  const [first = [], ...rest] = body.map(cellsOf);
  // Taken for a header, a first record would join "paid in" to "paid out", which it leaves empty.
  const isNamed = count > 0 || (upper.length === 0 && !first.some(({ text }) => isAmount(text)));
  const columns = isNamed ? columnsUnder(first, rest) : columnsUnder([], [first, ...rest]);
  const names = spread(
    upper.map((row) => cellsOf(row).flatMap((cell) => cutAt(cell, columns) ?? [cell])),
    inColumns(isNamed ? first : [], columns),
    columns,
  );
  return {
    rows: [
      ...upper.map((row, y) => rowOf(row, names[y]!)),
      ...body.map((row) => rowOf(row, inColumns(cellsOf(row), columns))),
    ],
    headers: above.length + count,
    columns,
  };
}

function drawnRows({ lines, columns, asides }: Aligned): Line[][] {
  const columnOf = (cell: Column) => columns.findIndex((column) => overlaps(column, cell));
  const showsWraps = lines.some(({ spans }) => spans[0].wraps);
  const rows: Line[][] = [];
  for (const line of lines) {
    const row = rows.at(-1);
    const isAside = asides.has(line) || asides.has(row?.[0] as Line);
    if (row && !isAside && staysInRow(row, line, columnOf, showsWraps)) row.push(line);
    else rows.push([line]);
  }
  return rows;
}

/** Cells are drawn from left to right, so a step back to the left opens a row, as does a step down. */
function staysInRow(
  row: Line[],
  line: Line,
  columnOf: (cell: Box) => number,
  showsWraps: boolean,
): boolean {
  const previous = row.at(-1)!;
  const [last, next] = [previous.cells.at(-1)!, line.cells[0]];
  const [from, to] = [columnOf(last), columnOf(next)];
  if (line.page !== previous.page) return to >= from && to > 0 && !isAmount(next.text);
  const drop = (line.y - Math.max(...row.slice(-20).map(({ y }) => y))) / line.size;
  if (to !== from) return to > from && drop < 0.8;
  if (isAmount(last.text) && isAmount(next.text)) return false;
  if (to > 0 || line.spans[0].wraps) return true;
  const isLone = line.cells.length === 1 && !showsWraps;
  return drop <= WRAP_GAP && (isLone || !isOwnRow(previous, line));
}

/** A lone name above a row may head a group of rows, or be the first line of that row's own name. */
function isOwnRow(name: Line, line: Line): boolean {
  return !/^[\p{Ll}(]/u.test(line.text) && !breaksOff(name.text);
}

/** Whether a row is the rest of the one above: cut by a page break, or drawn a line at a time. */
function isOverflow(
  open: Line[],
  row: Line[],
  cells: string[],
  columns: Column[],
  rowStep: number,
): boolean {
  const [above, line] = [open.at(-1)!, row[0]!];
  const isClose = line.page !== above.page || line.y - above.y <= WRAP_GAP * line.size;
  const texts = filled(cells);
  if (!isClose || texts.length === 0 || texts.length === cells.length) return false;
  if (texts.every((text) => /^\p{Ll}/u.test(text)) && (cells[0] === "" || texts.length === 1))
    return true;
  const hasAmount = open.some((it) => it.cells.slice(1).some(({ text }) => isAmount(text)));
  if (texts.length === 1 && cells[0] !== "") {
    const name = wordsOver(line.cells[0], above);
    return row.length === 1 && (hangsFrom(above, line, rowStep) || breaksOff(name?.text ?? ""));
  }
  if (cells[0] !== "") return false;
  // In a statement, more words or a reference under a row's own have no date and no amount beside them.
  if (texts.length === 1) {
    const isUnder = (it: Line) =>
      it.cells
        .slice(1, -1)
        .some(
          (cell) => Math.abs(cell.left - line.left) < 1 && !(isFigure(cell) && isAmount(texts[0]!)),
        );
    return hasAmount && open.some(isUnder);
  }
  const isCut = line.cells.some(
    (cell) => /^\p{Ll}/u.test(cell.text) || breaksOff(wordsOver(cell, above)?.text ?? ""),
  );
  return (
    row.length === 1 &&
    !line.cells.some(isFigure) &&
    (hasAmount || isCut) &&
    wrapsFrom(above, line, columns)
  );
}

/**
 * The names that are alone on their line and are no record: that of a group, in bold, and one so
 * long that it may be the first line of the next row's. They are read as plain lines.
 */
function loneNames([, ...body]: Line[][], first: Column): Line[] {
  const isLone = (row: Line[]) =>
    row.length === 1 && row[0]!.cells.length === 1 && overlaps(row[0]!, first);
  const names = body
    .filter((row) => !isLone(row))
    .map(([line]) => line!.cells[0])
    .filter((cell) => overlaps(cell, first));
  const right = names.reduce((edge, cell) => Math.max(edge, cell.right), -Infinity);
  const areBold = names.filter(({ bold }) => bold).length > names.length / 2;
  return body
    .filter(isLone)
    .flat()
    .filter(
      (line) =>
        (line.bold && !areBold) ||
        (line.right > right - WORD_WIDTH * line.size && countWords(line.text) > 3),
    );
}

/** Whether the first row has a font of its own. */
function standsOut([first = [], ...body]: Line[][]): boolean {
  const spans = body.flat().flatMap((line) => line.spans);
  const bodyFont = commonest(
    spans,
    (span) => span.font,
    (span) => span.text.length,
  );
  return first.every((line) => line.spans.every((span) => span.font !== bodyFont));
}
