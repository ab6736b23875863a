/** The columns of a table whose cells line up, where a header may miss the values under it. */
import { runsOf } from "../runs";
import { isAmount } from "../table";
import type { Box, Column } from "./geometry";

/** A stretch of the page's width that holds text. */
interface Strip extends Column {
  isNamed: boolean;
  /** The rows that have a value in it. */
  rows: Set<number>;
  hasWords: boolean;
}

/** The cells in each column. */
export function inColumns<T extends Box>(cells: T[], columns: Column[]): T[][] {
  const parts: T[][] = columns.map(() => []);
  for (const cell of cells)
    parts[columns.findLastIndex(({ left }) => left <= cell.left)]?.push(cell);
  return parts;
}

export function columnsUnder(header: Box[], rows: Box[][]): Column[] {
  const isName = (strip: Strip) => strip.rows.size === 0;
  const areHalves = (a: Strip, b: Strip) => (isName(a) && !b.isNamed) || (isName(b) && !a.isNamed);
  // A sheet sets a header at the left of its column, and figures at the right.
  const paired = runsOf(stripsOf(header, rows), areHalves).flatMap((run) => {
    const [first, name, second] = run;
    const isFirstAlone =
      run.length % 2 === 1 &&
      second &&
      !isName(first) &&
      (!second.hasWords || second.left - name!.left < name!.left - first.left);
    const pairs = isFirstAlone ? [[run.shift()!]] : [];
    while (run.length > 0) pairs.push(run.splice(0, 2));
    return pairs.map((pair) => pair.reduce(joined));
  });
  // Figures that were typed as text stand at the left of their column, and the others at its right.
  const areOne = (a: Strip, b: Strip) =>
    a.isNamed && !b.isNamed && !b.hasWords && [...b.rows].every((y) => !a.rows.has(y));
  return runsOf(paired, areOne).map((run) => run.reduce(joined));
}

function stripsOf(header: Box[], rows: Box[][]): Strip[] {
  const cells = [header, ...rows].flatMap((row, y) => row.map((cell) => ({ cell, y })));
  const strips: Strip[] = [];
  for (const { cell, y } of cells.sort((a, b) => a.cell.left - b.cell.left)) {
    const { left, right, text } = cell;
    if (!(left < (strips.at(-1)?.right ?? NaN)))
      strips.push({ left, right, isNamed: false, rows: new Set(), hasWords: false });
    const strip = strips.at(-1)!;
    strip.right = Math.max(strip.right, right);
    if (y === 0) strip.isNamed = true;
    else strip.rows.add(y);
    strip.hasWords ||= y > 0 && !isAmount(text) && /\p{L}/u.test(text);
  }
  return strips;
}

function joined(a: Strip, b: Strip): Strip {
  return {
    left: a.left,
    right: b.right,
    isNamed: a.isNamed || b.isNamed,
    rows: new Set([...a.rows, ...b.rows]),
    hasWords: a.hasWords || b.hasWords,
  };
}
