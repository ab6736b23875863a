/** A header of several rows, in which a name may stand over several columns. */
import { isHeaderWord } from "../labels";
import { runsOf } from "../runs";
import { holdsAmounts, isAmount, isNone } from "../table";
import { type Box, isFlush, middleOf, overlaps, type Column } from "./geometry";
import { columnsUnder, inColumns } from "./table-columns";

const MOST_ROWS = 3;
const SAMPLED_ROWS = 50;
/** In points, between a cell's edge and its text. */
const PADDING = 3;

/** How many of the first rows head a table, of which `known` do for sure. */
export function headerRows(rows: Box[][], known: number): number {
  let count = known;
  while (count < MOST_ROWS && completes(rows.slice(count - 1, count + SAMPLED_ROWS))) count++;
  return count;
}

/** Whether the second row names what the first leaves open. "Basic, Free, Unlimited" is a record. */
function completes([upper = [], lower = [], ...body]: Box[][]): boolean {
  const isName = ({ text }: Box) => !isAmount(text) && !isNone(text) && !/:$|^[-–—]$/.test(text);
  if (lower.length < 2 || body.length === 0 || ![...upper, ...lower].every(isName)) return false;
  const columns = columnsUnder(lower, body);
  const textsOf = (row: Box[]) => inColumns(row, columns).map(([cell]) => cell?.text ?? "");
  const [names, values] = [textsOf(lower), body.map(textsOf)];
  const repeats = (row: Box[]) => new Set(row.map(({ text }) => text)).size < row.length;
  const unnamed = columns.length - 1 - upper.filter(({ left }) => left > columns[0]!.right).length;
  const isUsual = lower.filter(({ text }) => isHeaderWord(text)).length > lower.length / 2;
  if (names.filter((name, x) => name && holdsAmounts(values, x)).length > 1)
    return unnamed > 0 || (names[0] !== "" && (repeats(upper) || isUsual));
  const hasCorner = upper.every(({ left }) => left > columns[0]!.right);
  return unnamed > 1 && names.slice(1).every(Boolean) && (repeats(lower) || isUsual || hasCorner);
}

/** For each of a header's upper rows, what stands over each column. `lowest` is its last row. */
export function spread(upper: Box[][], lowest: Box[][], columns: Column[]): Box[][][] {
  const rows: Box[][][] = [];
  let under = lowest;
  for (const cells of upper.toReversed()) {
    const row = spreadOver(cells, under, columns);
    under = under.map((parts, x) => [...row[x]!, ...parts]);
    rows.unshift(row);
  }
  return rows;
}

function spreadOver(cells: Box[], under: Box[][], columns: Column[]): Box[][] {
  const result: Box[][] = columns.map(() => []);
  const xs = [...columns.keys()];
  const lower = under.map((parts) => parts.map(({ text }) => text).join(" "));
  const named = new Set(lower.some(Boolean) ? xs.filter((x) => lower[x]) : xs);
  const groups = repeatedGroups(lower);
  const names = runsOf(cells, overlaps).map((lines) => {
    const left = Math.min(...lines.map(({ left }) => left));
    const box = { ...lines[0], left, right: Math.max(...lines.map(({ right }) => right)) };
    // In a gutter, it is the name of the figures at its right, if they have no other.
    const after = columns.findIndex(({ right }) => right > left);
    const distance = (x: number) => Math.abs(middleOf(columns[x]!) - middleOf(box));
    const nearest = xs.reduce((a, b) => (distance(b) < distance(a) ? b : a));
    return { ...box, lines, own: after < 0 || named.has(after) ? nearest : after };
  });
  const isGrouping = names.filter(({ own }) => named.has(own)).length <= named.size / 2 + 1;

  names.forEach((name, i) => {
    const [{ own }, next] = [name, names[i + 1]];
    const limit = next ? (middleOf(name) + middleOf(next)) / 2 : Infinity;
    const isFree = (x: number) =>
      x > 0 && named.has(x) && !result[x]!.length && !(next && overlaps(columns[x]!, next));
    const group = groups.find((it) => it.length > 1 && it.includes(own) && it.every(isFree));
    const below = under[own]!.at(-1);
    // "Unit" that is typed over "Price" says nothing of the columns beside it.
    const isStacked =
      below && (isFlush(name, below) || Math.abs(middleOf(below) - middleOf(name)) < 1);
    const isNear = (x: number) => isFree(x) && middleOf(columns[x]!) < limit;
    const over =
      group ?? (isGrouping && !isStacked ? centredOn(name, own, columns, isNear) : [own]);
    for (const x of xs)
      if (over.includes(x) || (!group && overlaps(columns[x]!, name)))
        result[x]!.push(...name.lines);
  });
  return result;
}

/** "Sold, Lost, Sold, Lost" are two groups of columns, wherever the name of each stands. */
function repeatedGroups(names: string[]): number[][] {
  const groups: number[][] = [[]];
  names.forEach((name, x) => {
    const recurs = name !== "" && names.indexOf(name) !== names.lastIndexOf(name);
    if (!recurs || groups.at(-1)!.some((it) => names[it] === name)) groups.push([]);
    if (recurs) groups.at(-1)!.push(x);
  });
  return groups;
}

/** The most columns around its `own` that a name is in the middle of. */
function centredOn(name: Box, own: number, columns: Column[], isFree: (x: number) => boolean) {
  const off = (middle: number) => Math.abs(middle - middleOf(name));
  let best = { from: own, to: own, off: off(middleOf(columns[own]!)) };
  for (let from = own; isFree(from); from--) {
    for (let to = own; isFree(to); to++) {
      if (to - from <= best.to - best.from) continue;
      const [a, b] = [columns[from]!, columns[to]!];
      // Cells of one width reach further than their text, on the side where it does not line up.
      const isOverCells = (["left", "right"] as const).some((side) => {
        const width = (b[side] - a[side]) / (to - from);
        const isEven = Math.abs(columns[from + 1]![side] - a[side] - width) < PADDING;
        return (
          isEven && off((a[side] + b[side] + (side === "left" ? width : -width)) / 2) < PADDING
        );
      });
      const offText = off((a.left + b.right) / 2);
      if (isOverCells || offText <= Math.max(best.off, name.size))
        best = { from, to, off: isOverCells ? 0 : offText };
    }
  }
  return [...columns.keys()].slice(best.from, best.to + 1);
}
