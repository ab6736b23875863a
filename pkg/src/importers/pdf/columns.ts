import { countWords } from "../blocks";
import { type Run, runsOf } from "../runs";
import { commonest } from "./commonest";
import { type Line, lineOf } from "./lines";
import type { Span } from "./geometry";

const FEWEST_LINES = 4;

/** Puts in order two columns of prose that were drawn a line at a time, across the page. */
export function inColumnOrder(lines: Line[]): Line[] {
  const start = commonest(lines.filter(isTwoColumns), (line) => Math.round(line.cells[1]!.left));
  if (start === undefined) return lines;
  const gutter = start - 3;
  const isClear = ({ cells }: Line) => cells.every((c) => c.right < gutter || c.left > gutter);

  return runsOf(lines, (a, b) => isClear(a) && isClear(b)).flatMap((run) => {
    const shared = run.filter(isTwoColumns);
    // Prose runs on from line to line; the cells of a table start afresh.
    const runsOn = (side: number) =>
      shared.filter(({ cells }) => /^\p{Ll}/u.test(cells[side]!.text)).length >= shared.length / 2;
    if (shared.length < FEWEST_LINES || !runsOn(0) || !runsOn(1)) return run;
    return [...part(run, (s) => s.left < gutter), ...part(run, (s) => s.left >= gutter)];
  });
}

function isTwoColumns({ cells }: Line): boolean {
  return cells.length === 2 && cells.every((cell) => countWords(cell.text) >= 4);
}

function part(lines: Line[], includes: (span: Span) => boolean): Line[] {
  return lines.flatMap(({ spans, page }) => {
    const included = spans.filter(includes);
    return included.length > 0 ? [lineOf(included as Run<Span>, page)] : [];
  });
}
