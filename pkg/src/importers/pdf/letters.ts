/** The letters that are drawn on a page, but are not part of what it says. */
import type { Annotation } from "./annotations";
import { Bands, holds, middleOf, type Rect, type Span, waistOf, widthOf } from "./geometry";
import { isLevel } from "./rules";

/** In points: the side of the squares by which letters are looked up, and twice the largest offset. */
const SQUARE = 8;

/** Some programs make bold, or a shadow, by drawing each letter, word or line again. */
export function withoutOverprints(letters: Span[]): Span[] {
  const squares = new Map<number, Span[]>();
  const keyOf = (x: number, y: number) => Math.floor(x / SQUARE) * 65536 + Math.floor(y / SQUARE);
  return letters.filter((letter) => {
    const { text, left, y, size } = letter;
    const across = Math.min(0.4 * widthOf(letter), 0.15 * size, SQUARE / 2);
    const down = Math.min(0.15 * size, SQUARE / 2);
    const isCopy = (other: Span) =>
      other.text === text && Math.abs(other.left - left) <= across && Math.abs(other.y - y) <= down;
    for (const x of [left - across, left + across]) {
      if (squares.get(keyOf(x, y - down))?.some(isCopy)) return false;
      if (squares.get(keyOf(x, y + down))?.some(isCopy)) return false;
    }
    // The hidden end of a cell's text lies under the next cell, whose letters are no copies of it.
    if (letter.clip && left > letter.clip.right) return true;
    if (!squares.get(keyOf(left, y))?.push(letter)) squares.set(keyOf(left, y), [letter]);
    return true;
  });
}

/** Struck-out letters become spaces, which hold their line together. */
export function withoutStruckOut(
  letters: Span[],
  rules: Rect[],
  annotations: Annotation[],
): Span[] {
  const bands = new Bands(letters, (letter) => [waistOf(letter), waistOf(letter)]);
  const marked = annotations
    .flatMap((it) => (it.kind === "strike" ? [it.rect] : []))
    .flatMap((rect) =>
      bands.near(rect.top, rect.bottom).filter((it) => holds(rect, middleOf(it), waistOf(it))),
    );
  const crossed = rules
    .filter(isLevel)
    .flatMap((rule) => crossedBy(rule, bands.near(rule.top - 6, rule.top + 6)));
  const struck = new Set([...marked, ...crossed]);
  return letters.map((letter) => (struck.has(letter) ? { ...letter, text: STRUCK } : letter));
}

export const STRUCK = "\u2003";

/** A stroke starts and ends with its letters. A line of a chart or a table runs on past them. */
function crossedBy(rule: Rect, near: Span[]): Span[] {
  const crossed = near.filter(
    (letter) =>
      Math.abs(waistOf(letter) - rule.top) < 0.16 * letter.size &&
      middleOf(letter) > rule.left &&
      middleOf(letter) < rule.right,
  );
  const meets = (side: "left" | "right") =>
    crossed.some((letter) => Math.abs(letter[side] - rule[side]) < 0.6 * letter.size);
  // A bar also makes a sign of a letter, as in a fraction or an arrow.
  return meets("left") && meets("right") && crossed.some(({ text }) => /[\p{L}\p{N}]/u.test(text))
    ? crossed
    : [];
}
