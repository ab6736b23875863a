/** The text in the cells of a grid, and the rows that it forms. */
import { runsOf } from "../runs";
import { WRAP_GAP } from "./find-tables";
import { middleOf, type Span, waistOf } from "./geometry";
import type { Grid, Range } from "./grid";
import { isFigure, type Line, linesOf } from "./lines";

/** The text in a cell. Where no rule parts its rows, the text in one row of it. */
export interface Entry {
  row: number;
  rows: Range;
  columns: Range;
  lines: Line[];
}

const opensInLowerCase = ({ text }: Line) => /^\p{Ll}/u.test(text);

export function entriesOf(grid: Grid, spans: Span[], page: number): Entry[] {
  const groups = new Map<string, Omit<Entry, "lines"> & { spans: Span[] }>();
  for (const span of spans) {
    // Text that is too long for its cell runs on to the right.
    const cell = grid.cellAt(Math.min(middleOf(span), span.left + span.size), waistOf(span));
    const key = `${cell.row} ${cell.columns}`;
    if (!groups.get(key)?.spans.push(span)) groups.set(key, { ...cell, spans: [span] });
  }
  const entries = [...groups.values()]
    .map(({ spans, ...cell }) => ({
      ...cell,
      lines: linesOf(spans, page).sort((a, b) => a.y - b.y),
    }))
    .sort((a, b) => a.columns[0] - b.columns[0] || a.row - b.row);
  const sharesCell = (a: Entry, b: Entry) => `${a.rows} ${a.columns}` === `${b.rows} ${b.columns}`;
  return runsOf(entries, sharesCell).flatMap((run) => {
    const lines = run.flatMap((entry) => entry.lines);
    const isWrapped = lines
      .slice(1)
      .every((line, i) => line.y - lines[i]!.y <= WRAP_GAP * line.size && !isFigure(line));
    const hasOneEach =
      run.length === run[0].rows[1] - run[0].rows[0] && !lines.some(opensInLowerCase);
    if (run.length === 1 || (isWrapped && !hasOneEach)) return [{ ...run[0], lines }];
    return run.map((entry): Entry => ({ ...entry, rows: [entry.row, entry.row + 1] }));
  });
}

/** The entries of each row. A cell that is merged downwards is in all of its rows. */
export function rowsOf(entries: Entry[], isAside: (entry: Entry) => boolean): Entry[][] {
  const bands = new Map<number, Entry[]>(entries.map(({ row }) => [row, []]));
  for (const entry of entries) {
    const [from, to] = isAside(entry) ? [entry.row, entry.row + 1] : entry.rows;
    for (let row = from; row < to; row++) bands.get(row)?.push(entry);
  }
  return [...bands]
    .sort(([a], [b]) => a - b)
    .flatMap(([, band], i) =>
      band.some(isAside) ? [band.filter(isAside)] : (headerRowsIn(band, i) ?? rowsIn(band)),
    );
}

/** Whether a row is in truth several, of words that open afresh on each line. */
export function isUnparted(row: Entry[]): boolean {
  const isStacked = row.filter(({ lines }) => lines.length > 2).length > 1;
  return isStacked && !row.some(({ lines }) => lines.some(opensInLowerCase));
}

/** A header may be parted only by its shading from the names under it, or from the first row. */
function headerRowsIn(band: Entry[], row: number): Entry[][] | undefined {
  const spansOthers = (entry: Entry) =>
    band.some(
      (it) =>
        it !== entry &&
        it.columns[0] >= entry.columns[0] &&
        it.columns[1] <= entry.columns[1] &&
        it.lines[0]!.y > entry.lines[0]!.y,
    );
  if (band.some(spansOthers))
    return [band.filter(spansOthers), band.filter((it) => !spansOthers(it))];
  const isHeaded = ({ lines: [name, value] }: Entry) =>
    value && name!.font !== value.font && name!.size > 0.9 * value.size;
  if (row > 0 || !band.every(isHeaded)) return undefined;
  const [names, values] = [[0, 1], [1]].map((range) =>
    band.map((it) => ({ ...it, lines: it.lines.slice(...range) })),
  );
  return [names!, ...rowsIn(values!)];
}

/** Between two rules may lie several rows. Words wrap and figures do not, so each figure opens one. */
function rowsIn(band: Entry[]): Entry[][] {
  const stacked = band.filter(({ lines }) => lines.length > 1);
  const figures = band.filter(({ lines }) => lines.every(isFigure));
  if (stacked.length < 2 || !figures.some(({ lines }) => lines.length > 1)) return [band];
  const isNamed = ({ lines }: Entry) => lines.length > 1 || lines.every(isFigure);
  if (!isNamed(band[0]!)) return [band];
  const key = figures.reduce((a, b) => (b.lines.length > a.lines.length ? b : a));
  const opening = [...key.lines, ...figures.flatMap(({ lines }) => lines)].sort(
    (a, b) => a.y - b.y,
  );
  const tops = runsOf(opening, (a, b) => b.y - a.y < 0.5 * a.size).map(
    ([{ y, size }]) => y - 0.6 * size,
  );
  const rows: Entry[][] = tops.map(() => []);
  const rowOf = (line: Line) =>
    Math.max(
      tops.findLastIndex((top) => top < line.y),
      0,
    );
  for (const entry of band) {
    for (const lines of runsOf(entry.lines, (a, b) => rowOf(a) === rowOf(b)))
      rows[rowOf(lines[0])]!.push({ ...entry, lines });
  }
  return rows;
}
