/** Tables whose cells are parted by rules, which hold however tightly and in whatever order they are drawn. */
import { type Run, runsOf } from "../runs";
import { isAmount } from "../table";
import { middleOf, type Rect, type Span, waistOf } from "./geometry";
import { Grid } from "./grid";
import type { Join } from "./join";
import { type Line, linesOf, originOf } from "./lines";
import type { Row } from "./row";
import { entriesOf, type Entry, isUnparted, rowsOf } from "./ruled-cells";
import { boldHeaders, type Table } from "./table";

/** With more lines in one cell, the rules frame a page of text. */
const TALLEST_CELL_LINES = 40;

/** A page's lines, with each ruled table in the place of its first. */
export function withRuledTables(lines: Line[], rules: Rect[], join: Join): (Line | Table)[] {
  const page = lines[0]?.page ?? 0;
  const found = new Map<Span, (Line | Table)[]>();
  const grids = new Map<Grid, (Line | Table)[]>();
  const spans = lines.flatMap((line) => line.spans);
  for (const grid of Grid.allOn(rules).sort((a, b) => a.width - b.width)) {
    const inside = spans.filter((span) => grid.holds(middleOf(span), waistOf(span)));
    const tables =
      !inside.some((span) => found.has(span)) &&
      tablesIn(grid, entriesOf(grid, inside, page), join);
    if (!tables) continue;
    const parts: (Line | Table)[] = tables;
    grids.set(grid, parts);
    for (const span of inside) found.set(span, parts);
  }
  // Drawn a column at a time, a table may have begun before its title.
  const loose = lines.filter((line) => !line.spans.some((span) => found.has(span)));
  for (const [grid, parts] of grids) {
    const top = grid.ys[0]!;
    const isTitle = (line: Line) => line.y < top && grid.holds(middleOf(line), top + 1);
    const start = lines.findIndex((line) => found.get(line.spans[0]) === parts);
    const later = new Set(lines.slice(start));
    parts.unshift(...loose.filter((line) => later.has(line) && isTitle(line)));
  }
  const parts = lines.flatMap((line) => {
    if (!line.spans.some((span) => found.has(span))) return [line];
    return runsOf(line.spans, (a, b) => found.get(a) === found.get(b)).flatMap(
      (run): (Line | Table)[] => found.get(run[0]) ?? linesOf(run, page),
    );
  });
  return [...new Set(parts)];
}

function tablesIn(grid: Grid, entries: Entry[], join: Join): Table[] | undefined {
  const width = grid.xs.length - 1;
  const isAside = ({ columns: [from, to] }: Entry) => to - from === width;
  const inColumns = entries.filter((entry) => !isAside(entry));
  if (entries.some(holdsColumns) || !isRegular(inColumns, grid.ys.length - 1)) return undefined;
  const rows = rowsOf(entries, isAside);
  if (rows.flat().some(({ lines }) => lines.length > TALLEST_CELL_LINES)) return undefined;
  // Where only the header is ruled off, the rows under it are told by how they line up.
  if (rows.length <= 2 && isUnparted(rows.at(-1)!)) return undefined;
  const merged = inColumns.filter(({ columns: [from, to] }) => to - from > 1);
  if (merged.length <= 0.4 * inColumns.length) {
    // Clear of the rules, so that none overlaps its neighbour on another page.
    const columns = grid.xs.slice(1).map((x, i) => ({ left: grid.xs[i]! + 1, right: x - 1 }));
    return [{ ...tableOf(rows, width, join), columns }];
  }

  // A form's rules shift from row to row. Only the rows that share theirs are a table.
  const downwards = entries.toSorted((a, b) => a.row - b.row || a.columns[0] - b.columns[0]);
  const bands = runsOf(downwards, (a, b) => a.row === b.row);
  const edgesOf = ([{ row }]: Run<Entry>) => grid.edgesIn(row);
  return runsOf(bands, (a, b) => `${edgesOf(a)}` === `${edgesOf(b)}`).map((run) => {
    const edges = edgesOf(run[0]);
    if (run.length < 2 || edges.length < 2) return boxesOf(run, join);
    const own = run.flat().map((entry): Entry => {
      const column = edges.findLastIndex((edge) => edge <= entry.columns[0]);
      return { ...entry, columns: [column, column + 1] };
    });
    return tableOf(
      rowsOf(own, () => false),
      edges.length,
      join,
    );
  });
}

function tableOf(parts: Entry[][], width: number, join: Join): Table {
  const isAside = ([first]: Entry[]) => first!.columns[1] - first!.columns[0] === width;
  const body = parts.filter((part) => !isAside(part));
  const hasLabels = (entries: Entry[]) =>
    entries.filter((entry) => /^[^:]{2,60}: \S/.test(textOf(entry, join))).length >
    entries.length / 2;
  if (hasLabels(body[0] ?? []) && hasLabels(body.flat())) return boxesOf(parts, join);

  const firstRows = new Map(
    parts.flatMap((part) => part.map(({ lines }) => [lines[0], part] as const)).reverse(),
  );
  const rowOf = (part: Entry[], isHeader: boolean): Row => {
    const lines = part.flatMap((entry) => entry.lines);
    const cells: Row["cells"] = Array.from({ length: width }, () => ({ text: "" }));
    if (isAside(part)) return { cells, origin: originOf(lines), aside: join(lines) };
    for (const entry of part) {
      const [from, to] = entry.columns;
      const repeated = firstRows.get(entry.lines[0]) !== part;
      cells.fill(
        { text: textOf(entry, join), bold: isBold(entry), repeated },
        from,
        isHeader ? to : from + 1,
      );
    }
    return { cells, origin: originOf(lines) };
  };
  const headers = Math.max(
    boldHeaders(parts.map((part) => rowOf(part, false))),
    groupedHeaders(body),
  );
  const upper = new Set(body.slice(0, headers));
  return { rows: parts.map((part) => rowOf(part, upper.has(part))), headers };
}

/** Each box of a form by itself, or with the label in the box before it. */
function boxesOf(parts: Entry[][], join: Join): Table {
  const labels = (a: Entry, b: Entry) =>
    !textOf(b, join).includes(":") && (join(a.lines).endsWith(":") || (isBold(a) && !isBold(b)));
  const rows = parts
    .flatMap((part) => runsOf(part, labels))
    .map((run) => ({
      cells: [],
      origin: originOf(run.flatMap((entry) => entry.lines)),
      aside: run
        .map((entry) => textOf(entry, join))
        .reduce((a, b) => `${a.replace(/:$/, "")}: ${b}`),
    }));
  return { rows, headers: 0 };
}

function isBold({ lines }: Entry): boolean {
  return lines.every((line) => line.bold);
}

/** A form's box has its label in small type, above the value. */
function textOf({ lines }: Entry, join: Join): string {
  const [label, ...rest] = lines as Run<Line>;
  const isLabel = rest.length > 0 && rest.every(({ size }) => size > 1.15 * label.size);
  return isLabel ? `${label.text.replace(/:$/, "")}: ${join(rest)}` : join(lines);
}

/** A frame around a layout, or the grid of a chart, parts its text into no rows and columns. */
function isRegular(cells: Entry[], height: number): boolean {
  const lines = cells.flatMap((cell) => cell.lines);
  const counts = new Map<number, number>();
  for (const { row } of cells) counts.set(row, (counts.get(row) ?? 0) + 1);
  const full = [...counts.values()].filter((count) => count > 1).length;
  return (
    full >= Math.max(Math.min(height, 2), counts.size / 2) &&
    lines.filter(hasColumns).length <= 0.15 * lines.length
  );
}

function holdsColumns({ lines }: Entry): boolean {
  return lines.filter(hasColumns).length > Math.max(lines.length / 3, 2);
}

/** A bullet, a currency sign, a label or a box may stand far from its text in one cell. */
function hasColumns({ cells, size }: Line): boolean {
  return cells
    .slice(0, -1)
    .some(
      ({ text, right }, i) =>
        cells[i + 1]!.left - right > 1.5 * size && text.length > 3 && !/[:☐☑]/.test(text),
    );
}

/** A header that spans columns has the names of those columns under it. */
function groupedHeaders(rows: Entry[][]): number {
  const isDivided = ({ columns: [from, to] }: Entry, below: Entry[]) =>
    below.filter(({ columns: [x] }) => x >= from && x < to).length > 1;
  const isWords = (row: Entry[]) =>
    row.every(({ lines }) => !lines.some(({ text }) => isAmount(text)));
  let count = 0;
  while (
    rows[count + 2] &&
    isWords(rows[count]!) &&
    isWords(rows[count + 1]!) &&
    rows[count]!.some((it) => isDivided(it, rows[count + 1]!))
  )
    count++;
  return count > 0 ? count + 1 : 0;
}
