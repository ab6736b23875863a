import { Bands, heightOf, middleOf, overlaps, type Rect, type Span, waistOf } from "./geometry";
import { STRUCK } from "./letters";
import { isLevel } from "./rules";
import { atTabStops } from "./tab-stops";

/** Gaps in units of the font size. */
export const WORD_GAP = 0.12;
const TIGHTEST_SPACE = 0.03;
const WIDEST_GAP = 0.45;
const WIDEST_SPACE = 0.7;
/** In points: a cell has more room than this between its edge and its text. */
const THINNEST_PADDING = 0.3;

/** Joins letters of one font that follow one another closely. */
export function spansOf(letters: Span[], rules: Rect[]): Span[] {
  const uprights = new Bands(
    rules.filter((rule) => !isLevel(rule)),
    ({ top, bottom }) => [top, bottom],
  );
  const isFenced = (from: Span, to: Span) =>
    uprights
      .near(to.y)
      .some(
        ({ left, top, bottom }) =>
          left > middleOf(from) && left < middleOf(to) && top < waistOf(to) && bottom > to.y,
      );

  const opensCell = atTabStops(letters);
  const spans: Span[] = [];
  let previous: Span | undefined;
  for (const [i, letter] of letters.entries()) {
    const span = spans.at(-1);
    const isLevelWithSpan = span && Math.abs(letter.y - span.y) < 0.1 * span.size;
    if (!letter.text.trim()) {
      if (!isLevelWithSpan) continue;
      span.spaced = true;
      // The room of struck-out text is no gap between columns.
      const isNext = Math.abs(letter.left - span.right) < WIDEST_SPACE * span.size;
      const closesUp = /^[.,;:!?)]/.test(letters[i + 1]?.text ?? "");
      if (letter.text === STRUCK && isNext)
        span.right = letter.right - (closesUp ? 0 : 2 * WORD_GAP * span.size);
      continue;
    }
    const gap = span ? (letter.left - span.right) / letter.size : 0;
    const isApart = span?.spaced ? gap > TIGHTEST_SPACE : gap > WORD_GAP && !keepsPitch(letters, i);
    const fenced =
      isLevelWithSpan &&
      (opensCell.has(letter) ||
        isClippedApart(span, letter) ||
        (isApart && isFenced(previous!, letter)));
    if (fenced) span.right = Math.max(span.left, Math.min(span.right, letter.left));
    const joins = isLevelWithSpan && !fenced && isAlike(previous!, letter) && gap > -1;
    if (joins && gap < (span.spaced ? WIDEST_SPACE : WIDEST_GAP)) {
      span.text += isApart ? ` ${letter.text}` : letter.text;
      span.right = Math.max(span.right, letter.right);
      span.spaced = false;
      if (span.clip?.right !== letter.clip?.right) span.clip = undefined;
    } else spans.push({ ...letter, fenced });
    previous = letter;
  }
  return spans.map(withinClip);
}

/** A sheet cuts off at its cell's edge what would run into a neighbour. */
function isClippedApart({ clip, left, right, size }: Span, letter: Span): boolean {
  if (clip?.right === letter.clip?.right) return false;
  const start = letter.clip?.left ?? NaN;
  if (start > right && start > letter.left + THINNEST_PADDING) return true;
  if (!clip || clip.right <= left || clip.right > letter.left + THINNEST_PADDING) return false;
  // Some programs clip each piece of a line to its own size.
  return heightOf(clip) > 2 * size || clip.right < Math.max(letter.left, right) - THINNEST_PADDING;
}

/** What is cut off stays in the text, but takes no room. */
function withinClip(span: Span): Span {
  const { clip, left, right } = span;
  if (!clip || !overlaps(clip, span)) return span;
  return { ...span, left: Math.max(left, clip.left), right: Math.min(right, clip.right) };
}

/** Where letters are set at even steps, a narrow one leaves a gap that is no space. */
function keepsPitch(letters: Span[], i: number): boolean {
  const step = (back: number) =>
    (letters[i - back]?.left ?? NaN) - (letters[i - back - 1]?.left ?? NaN);
  const isWord = letters.slice(Math.max(i - 3, 0), i + 1).every(({ text }) => /\p{L}/u.test(text));
  return (
    isWord &&
    step(0) < 0.8 * letters[i]!.size &&
    [1, 2].every((back) => Math.abs(step(back) - step(0)) < 0.005)
  );
}

/** A row of underscores stays apart, since a form's value may take its place. */
function isAlike(a: Span, b: Span): boolean {
  return (
    a.font === b.font && Math.abs(a.size - b.size) < 0.05 && (a.text === "_") === (b.text === "_")
  );
}
