/** A sheet that is printed without its grid sets a number and the next cell closer than two words. */
import { runsOf } from "../runs";
import { onOneBaseline, type Span } from "./geometry";

/** In units of the font size. */
export const CELL_GAP = 0.8;
const TIGHTEST_GUTTER = 0.03;
/** In points. */
const PRECISION = 0.1;

/** A gap in a line that no typed space explains. */
interface Gap {
  before: Span;
  after: Span;
  isWide: boolean;
  /** The first few letters after it. */
  next: string;
}

/** The letters that open a cell: their narrow gap lines up with the wide gutter of another row. */
export function atTabStops(letters: Span[]): Set<Span> {
  const gaps = runsOf(letters, onOneBaseline).flatMap((line) => {
    const own = gapsIn(line);
    return own.some(({ isWide }) => isWide) ? own : [];
  });
  // Figures line up within a column too, so only a word shows where a column starts.
  const starts = linedUp(gaps, ({ after }) => after.left).filter((stop) =>
    stop.some(({ isWide, after }) => isWide && /\p{L}/u.test(after.text)),
  );
  // A column of figures ends at one place. Three more digits may be its thousands.
  const betweenFigures = gaps.filter(
    ({ before, isWide, next }) =>
      /\d/.test(before.text) && (isWide || /^[-−(\p{Sc}]|^(?!\d{3}(\D|$))\d/u.test(next)),
  );
  const ends = linedUp(betweenFigures, ({ before }) => before.right).filter(
    (stop) => stop.filter(({ isWide }) => isWide).length >= stop.length / 2,
  );
  return new Set([...starts, ...ends].flat().flatMap((gap) => (gap.isWide ? [] : [gap.after])));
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
      (isWide || (before === line[i - 1] && (isDrawnApart || width > TIGHTEST_GUTTER)))
    ) {
      const next = line.slice(i, i + 4).map(({ text }) => text);
      gaps.push({ before, after, isWide, next: next.join("") });
    }
    before = after;
  });
  return gaps;
}
