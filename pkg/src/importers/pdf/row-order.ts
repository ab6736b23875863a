/** Some programs draw a table a column at a time, or all of a form's labels before its values. */
import { countWords } from "../blocks";
import { type Run, runsOf } from "../runs";
import { Bands, overlaps } from "./geometry";
import { isFigure, type Line, linesOf } from "./lines";

/** Lines that were drawn one under the other. */
type Stack = Run<Line>;

/** With more, a page is a map or a chart. */
const MOST_STACKS = 400;
const LONGEST_LABEL_WORDS = 6;

export function inRowOrder(lines: Line[]): Line[] {
  const stacks = runsOf(
    lines,
    (a, b) => b.y > a.y + 0.5 * a.size && overlaps(a, b) && b.y - a.y < 6 * a.size,
  );
  if (stacks.length > MOST_STACKS) return lines;
  const merged: Stack[] = [];
  for (let stack of stacks) {
    let place = merged.length;
    for (let i = merged.length - 1; i >= 0; i--) {
      if (!areColumns(merged[i]!, stack)) continue;
      stack = zipped(merged.splice(i, 1)[0]!, stack);
      place = i;
    }
    merged.splice(place, 0, stack);
  }
  return merged.flat();
}

function areColumns(a: Stack, b: Stack): boolean {
  const [few, many] = a.length < b.length ? [a, b] : [b, a];
  const reach = few[0].size / 2;
  if (few[0].y > many.at(-1)!.y + reach || many[0].y > few.at(-1)!.y + reach) return false;
  const bands = new Bands(many, ({ y }) => [y, y]);
  const pairs = few.flatMap((line) => {
    const level = bands
      .near(line.y - reach, line.y + reach)
      .find(({ y }) => Math.abs(y - line.y) < 0.35 * line.size);
    return level ? [line.left < level.left ? [line, level] : [level, line]] : [];
  }) as [Line, Line][];
  const collide = ([left, right]: [Line, Line]) =>
    left.cells.some((cell) => right.cells.some((it) => overlaps(cell, it)));
  if (pairs.length < 0.75 * few.length || pairs.some(collide)) return false;

  const mostly = (test: (left: Line, right: Line) => boolean) =>
    pairs.filter((pair) => test(...pair)).length >= 0.7 * pairs.length;
  const isProse = (stack: Stack) =>
    stack.length > 3 &&
    stack.filter((line) => /^\p{Ll}/u.test(line.text) && countWords(line.text) > 4).length >
      stack.length / 3;
  if (isProse(a) || isProse(b)) return false;
  if (
    mostly(
      (left, right) => isLabel(left) && !right.text.includes(": ") && !right.text.endsWith(":"),
    )
  )
    return true;
  if (pairs.length < 3) return false;
  // Two tables side by side each have names and figures of their own.
  const hasFigure = (line: Line) => line.cells.some(isFigure);
  return mostly(
    (left, right) =>
      right.cells.every(isFigure) ||
      (left.cells.length === 1 && hasFigure(right) && right.cells.length > 1) ||
      (left.cells.every(isFigure) && !hasFigure(right)) ||
      (hasFigure(left) &&
        left.cells.length > 1 &&
        right.cells.length === 1 &&
        countWords(right.text) <= 3),
  );
}

function isLabel({ cells }: Line): boolean {
  const { text } = cells.at(-1)!;
  return text.endsWith(":") && countWords(text) <= LONGEST_LABEL_WORDS;
}

function zipped(a: Stack, b: Stack): Stack {
  const downwards = [...a, ...b].sort((p, q) => p.y - q.y);
  return runsOf(downwards, (p, q) => q.y - p.y < 0.35 * p.size).flatMap((row) =>
    linesOf(
      row.flatMap(({ spans }) => spans).sort((p, q) => p.left - q.left),
      row[0].page,
    ),
  ) as Stack;
}
