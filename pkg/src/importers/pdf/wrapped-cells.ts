/** Tells the lines of one cell from the rows of a table, where no rule parts them. */
import { type Run, runsOf } from "../runs";
import { commonest } from "./commonest";
import { WRAP_GAP } from "./find-tables";
import { overlaps } from "./geometry";
import { PIXEL } from "./line-roles";
import { type Cell, type Line, linesOf, sameSize } from "./lines";

/** The lines of one cell. */
type Stack = Run<Cell>;

/** In points. A spreadsheet sets lines at even steps. */
const PRECISION = 0.06;
/** In units of the font size. */
const NARROWEST_STEP = 0.7;
const SAMPLED_CELLS = 50;

/** LibreOffice draws a sheet's wrapped cells after all its others. This puts each into its row. */
export function withLateCellsInRows(lines: Line[]): Line[] {
  const stacks = stacksOf(lines.flatMap((line) => line.cells));
  const rows = rowsOf(stacks);
  const order = new Map(rows.flat().map((stack, i) => [stack, i]));
  const start = stacks.findIndex(
    (stack, i) => i > 0 && stack.length > 1 && order.get(stack)! < order.get(stacks[i - 1]!)!,
  );
  if (start < 0) return lines;

  const [plain, late] = [stacks.slice(0, start), stacks.slice(start)];
  const isRow = (row: Stack[]) =>
    row.every(([cell], x) => !row[x + 1] || !overlaps(cell, row[x + 1]![0]));
  const inRows = new Set(rows.filter(isRow).flat());
  const isInColumn = ([cell]: Stack) =>
    lines.some(({ cells }) => cells.length > 1 && cells.some((it) => overlaps(it, cell)));
  const isSheet =
    plain.filter((stack) => stack.length > 1).length <= plain.length / 10 &&
    late.filter((stack) => stack.length > 1 && inRows.has(stack)).length > late.length / 2 &&
    late.slice(0, SAMPLED_CELLS).some(isInColumn);
  if (!isSheet) return lines;

  for (const stack of stacks)
    stack.forEach(({ spans }, y) => Object.assign(spans[0], { fenced: true, wraps: y > 0 }));
  const spans = rows.flat(2).flatMap((cell) => cell.spans);
  return linesOf(spans, lines[0]!.page);
}

/** Where a cell's lines are closer than any two rows, marks each that goes on from the one above. */
export function withWrapsMarked(lines: Line[]): Line[] {
  const rows = runsOf(lines, (a, b) => b.cells[0].right > a.cells.at(-1)!.left || b.y <= a.y);
  const heights = rows.map((row) => row.map(({ y }) => y).sort((a, b) => a - b));
  const [rowStep = 0] = heights
    .slice(1)
    .map(([top], i) => top! - heights[i]!.at(-1)!)
    .filter((step) => step > 0)
    .sort((a, b) => a - b);
  lines.forEach(({ cells: [cell] }, i) => {
    const above = lines[i - 1]?.cells.at(-1);
    if (above && isUnder(above, cell) && cell.y - above.y < rowStep - PIXEL)
      cell.spans[0].wraps = true;
  });
  return lines;
}

function isUnder(above: Cell, cell: Cell): boolean {
  const step = (cell.y - above.y) / cell.size;
  return (
    step > NARROWEST_STEP &&
    step <= WRAP_GAP &&
    overlaps(above, cell) &&
    sameSize(above, cell) &&
    above.bold === cell.bold
  );
}

/** A line that was broken to fit keeps its space. One that was broken by hand has the same step. */
function stacksOf(cells: Cell[]): Stack[] {
  const isBroken = ({ spaced, text }: Cell) => spaced || text.endsWith("-");
  const steps = cells.flatMap((above, i) => {
    const cell = cells[i + 1];
    return cell && isUnder(above, cell) ? [{ above, step: cell.y - above.y }] : [];
  });
  const leading = commonest(
    steps,
    ({ step }) => Math.round(step / PRECISION) * PRECISION,
    ({ above }) => (isBroken(above) ? cells.length : 1),
  )!;
  return runsOf(
    cells,
    (a, b) => isUnder(a, b) && (isBroken(a) || Math.abs(b.y - a.y - leading) < PRECISION),
  );
}

/** The cells that stand beside one another, from the top left. */
function rowsOf(stacks: Stack[]): Stack[][] {
  let bottom = -Infinity;
  const isBeside = (above: Stack, [{ y, size }]: Stack) => {
    bottom = Math.max(bottom, above.at(-1)!.y);
    return y < bottom + NARROWEST_STEP * size;
  };
  return runsOf(
    stacks.toSorted(([a], [b]) => a.y - b.y),
    isBeside,
  ).map((row) => row.sort(([a], [b]) => a.left - b.left));
}
