/** The rows and headers of a table whose cells line up. */
import { runsOf } from "../runs";
import { filled, isAmount } from "../table";
import { commonest } from "./commonest";
import { type Aligned, type Column, cutAt, WRAP_GAP } from "./find-tables";
import { type Box, middleOf, overlaps } from "./geometry";
import type { Join } from "./join";
import { type Cell, type Line, originOf } from "./lines";
import { type Row, textsOf } from "./row";
import { boldHeaders, type Table } from "./table";

export function alignedTable({ above, lines, columns, asides }: Aligned, join: Join): Table {
  const columnOf = (cell: Column) => columns.findIndex((column) => overlaps(column, cell));
  const cellOf = (parts: Box[]) => ({ text: join(parts), bold: parts.every((part) => part.bold) });
  const rowOf = (row: Line[]): Row => {
    const origin = originOf(row);
    if (asides.has(row[0]!))
      return { cells: columns.map(() => ({ text: "" })), origin, aside: join(row) };
    const cells = row.flatMap((line) => line.cells);
    return {
      cells: columns.map((_, i) => cellOf(cells.filter((cell) => columnOf(cell) === i))),
      origin,
    };
  };

  const drawn: Line[][] = [];
  for (const line of lines) {
    const row = drawn.at(-1);
    const isAside = asides.has(line) || asides.has(row?.[0] as Line);
    if (row && !isAside && staysInRow(row, line, columnOf)) row.push(line);
    else drawn.push([line]);
  }
  const header = textsOf(rowOf(drawn[0]!)).join();
  const once = drawn.filter(
    (row, i) => i === 0 || /\d/.test(header) || textsOf(rowOf(row)).join() !== header,
  );
  const whole = runsOf(
    once,
    (a, b) => !asides.has(a[0]!) && isOverflow(a.at(-1)!, b[0]!, textsOf(rowOf(b))),
  ).map((run) => run.flat());
  const body = whole.map(rowOf);

  const opensWithHeader = !textsOf(body[0]!).some(isAmount);
  const isMarked =
    once.length < drawn.length ||
    standsOut(whole) ||
    (above.length > 0 &&
      opensWithHeader &&
      body.slice(1).some((row) => textsOf(row).some(isAmount)));
  const headers = above.length + (boldHeaders(body) || Number(isMarked));
  const upper = above.map((line) => ({
    cells: spread(line, columns).map(cellOf),
    origin: originOf([line]),
  }));
  return {
    rows: [...upper, ...(upper.length > 0 ? body : withHeadersAligned(body, columns))],
    headers,
  };
}

/** Cells are drawn from left to right, so a step back to the left opens a row, as does a step down. */
function staysInRow(row: Line[], line: Line, columnOf: (cell: Box) => number): boolean {
  const previous = row.at(-1)!;
  const [last, next] = [previous.cells.at(-1)!, line.cells[0]];
  const [from, to] = [columnOf(last), columnOf(next)];
  if (line.page !== previous.page) return to >= from && to > 0 && !isAmount(next.text);
  const drop = (line.y - Math.max(...row.slice(-20).map(({ y }) => y))) / line.size;
  if (to !== from) return to > from && drop < 0.8;
  if (isAmount(last.text) && isAmount(next.text)) return false;
  return to > 0 || (drop <= WRAP_GAP && (line.cells.length === 1 || !isOwnRow(previous, line)));
}

/** A lone name above a row may head a group of rows, or be the first line of that row's own name. */
function isOwnRow(name: Line, line: Line): boolean {
  return !/^[\p{Ll}(]/u.test(line.text) && !/([,&-]| (and|or|of|for|to|the))$/.test(name.text);
}

/** Whether a row is the rest of the one above: cut by a page break, or drawn a line at a time. */
function isOverflow(above: Line, line: Line, cells: string[]): boolean {
  const isClose = line.page !== above.page || line.y - above.y <= WRAP_GAP * line.size;
  const texts = filled(cells);
  if (!isClose || texts.length === 0 || texts.length === cells.length) return false;
  if (texts.every((text) => /^\p{Ll}/u.test(text))) return cells[0] === "" || texts.length === 1;
  // In a statement, more words under a row's own have no date and no amount beside them.
  const isUnder = above.cells.slice(1, -1).some(({ left }) => Math.abs(left - line.left) < 1);
  return (
    cells[0] === "" &&
    texts.length === 1 &&
    isUnder &&
    !isAmount(texts[0]!) &&
    isAmount(above.cells.at(-1)!.text)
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

/** The cells of a header's upper line, each over all the columns that it is centred on or opens. */
function spread(line: Line, columns: Column[]): Cell[][] {
  const cells = line.cells.flatMap((cell) => cutAt(cell, columns) ?? [cell]);
  const result: Cell[][] = columns.map(() => []);
  const isOver = (x: number, cell?: Cell) => cell !== undefined && overlaps(columns[x]!, cell);
  const isGrouping = cells.length <= columns.length / 2 + 1 && cells.length < columns.length - 1;
  cells.forEach((cell, i) => {
    const isFree = (x: number) =>
      x > 0 && x < columns.length && result[x]!.length === 0 && !isOver(x, cells[i + 1]);
    const distance = (column: Column) => Math.abs(middleOf(column) - middleOf(cell));
    const nearest = columns.indexOf(columns.reduce((a, b) => (distance(b) < distance(a) ? b : a)));
    let [first, last] = [nearest, nearest];
    const offCentre = (from: number, to: number) =>
      distance({ left: columns[from]!.left, right: columns[to]!.right });
    const limit = cells[i + 1] ? (middleOf(cell) + middleOf(cells[i + 1]!)) / 2 : Infinity;
    for (let from = nearest; isGrouping && isFree(from); from--) {
      for (let to = nearest; isFree(to) && middleOf(columns[to]!) < limit; to++) {
        const slack = Math.max(offCentre(first, last), cell.size);
        if (
          to - from > last - first &&
          offCentre(from, to) <= slack &&
          (i > 0 || cells.length > 1 || offCentre(first, last) > cell.size || isOver(from, cell))
        )
          [first, last] = [from, to];
      }
    }
    const opens =
      isGrouping &&
      cells.length > 1 &&
      cells.every((it) => columns.some(({ left }) => Math.abs(left - it.left) < 1));
    while (opens && isFree(last + 1)) last++;
    result.forEach(
      (parts, x) => ((x >= first && x <= last) || isOver(x, cell)) && parts.push(cell),
    );
  });
  return result;
}

/** A centred header may miss the short values under it: it goes to the nearest column without one. */
function withHeadersAligned([header, ...body]: Row[], columns: Column[]): Row[] {
  const aligned = [...header!.cells];
  const hasValues = columns.map((_, i) => body.some((row) => row.cells[i]!.text));
  const distance = (a: number, b: number) => Math.abs(columns[a]!.left - columns[b]!.left);
  header!.cells.forEach((cell, i) => {
    if (!cell.text || hasValues[i]) return;
    const [nearest] = [i - 1, i + 1]
      .filter((j) => aligned[j]?.text === "" && hasValues[j])
      .sort((a, b) => distance(a, i) - distance(b, i));
    if (nearest !== undefined) [aligned[nearest], aligned[i]] = [cell, { text: "" }];
  });
  // Figures that were typed as text stand at the left of their column, and the others at its right.
  aligned.forEach(({ text }, i) => {
    const own = body.filter(({ cells }) => cells[i]!.text);
    const fits = ({ cells }: Row) => isAmount(cells[i]!.text) && !cells[i - 1]!.text;
    if (text || !aligned[i - 1]?.text || !hasValues[i - 1] || !own.every(fits)) return;
    for (const { cells } of own) [cells[i - 1], cells[i]] = [cells[i]!, { text: "" }];
    hasValues[i] = false;
  });
  return [{ ...header!, cells: aligned }, ...body].map((row) => ({
    ...row,
    cells: row.cells.filter((_, i) => aligned[i]!.text !== "" || hasValues[i]),
  }));
}
