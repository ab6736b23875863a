/** A sheet that is printed without its grid sets a number and the next cell closer than two words. */
import { runsOf } from "../runs";
import { onOneBaseline, type Span } from "./geometry";

/** In units of the font size. */
export const CELL_GAP = 0.8;
const TIGHTEST_GUTTER = 0.03;
const DEEPEST_KERNING = 0.25;
/** In points. */
const PRECISION = 0.1;
const PADDING = 1;

/** A gap in a line that no typed space explains. */
interface Gap {
  before: Span;
  after: Span;
  isWide: boolean;
  /** The first few letters after it. */
  next: string;
  /** Where the text after it ends, at the next gap. */
  end: number;
}

/** The letters that open a cell: their narrow gap lines up with the wide gutter of another row. */
export function atTabStops(letters: Span[]): Set<Span> {
  const gaps = runsOf(letters, onOneBaseline).flatMap((line) => {
    const own = gapsIn(line);
    return own.some((gap) => gap.isWide || (own.length === 1 && isPadded(gap))) ? own : [];
  });
  // Figures line up within a column too, so only a word shows where a column starts.
  const starts = linedUp(gaps, ({ after }) => after.left).filter(
    (stop) => stop.some((gap) => gap.isWide && opensWord(gap)) || isTightThroughout(stop),
  );
  // A column of figures ends at one place. Three more digits may be its thousands.
  const betweenFigures = gaps.filter(
    ({ before, isWide, next }) =>
      /\d/.test(before.text) && (isWide || /^[-−(\p{Sc}]|^(?!\d{3}(\D|$))\d/u.test(next)),
  );
  const ends = linedUp(betweenFigures, ({ before }) => before.right).filter(
    (stop) => stop.filter(({ isWide }) => isWide).length >= stop.length / 2,
  );
  const beforeFigures = gaps.filter(
    ({ before, after, isWide, next }) =>
      /^[-−(\p{Sc}]?\d/u.test(next) && (isWide || (after.opens && !/\d/.test(before.text))),
  );
  const figures = linedUp(beforeFigures, ({ end }) => end).filter(
    (stop) => stop.filter(({ isWide }) => isWide).length > stop.length / 2,
  );
  return new Set(
    [...starts, ...ends, ...figures].flat().flatMap((gap) => (gap.isWide ? [] : [gap.after])),
  );
}

/** Whether the two sides are drawn apart, with as much room between as two cells leave. */
function isPadded({ before, after }: Gap): boolean {
  return Boolean(after.opens) && after.left - before.right > PADDING;
}

function opensWord({ after }: Gap): boolean {
  return /\p{L}/u.test(after.text);
}

/** Figures and their header stand at the right of one column, and words at the left of the next. */
function isTightThroughout(stop: Gap[]): boolean {
  const figures = stop.filter(({ before }) => /\d/.test(before.text)).length;
  return (
    figures > 1 && figures < stop.length && stop.every((gap) => isPadded(gap) && opensWord(gap))
  );
}

function linedUp(gaps: Gap[], placeOf: (gap: Gap) => number): Gap[][] {
  return runsOf(
    gaps.toSorted((a, b) => placeOf(a) - placeOf(b)),
    (a, b) => placeOf(b) - placeOf(a) < PRECISION,
  ).filter((stop) => placeOf(stop.at(-1)!) - placeOf(stop[0]) < 2 * PRECISION);
}

function gapsIn(line: Span[]): Gap[] {
  const gaps: Gap[] = [];
  let before: Span | undefined;
  line.forEach((after, i) => {
    if (!after.text.trim()) return;
    const width = before ? (after.left - before.right) / after.size : 0;
    const isWide = width > CELL_GAP;
    // A cell that is too long touches the next one, or runs under it.
    const isDrawnApart = after.opens && !before?.opens;
    if (
      before &&
      (isWide ||
        (before === line[i - 1] &&
          (isDrawnApart || width > TIGHTEST_GUTTER || width < -DEEPEST_KERNING)))
    ) {
      const next = line.slice(i, i + 4).map(({ text }) => text);
      gaps.push({ before, after, isWide, next: next.join(""), end: after.right });
    } else if (gaps.length > 0) gaps.at(-1)!.end = after.right;
    before = after;
  });
  return gaps;
}
