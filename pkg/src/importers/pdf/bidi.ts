/** A PDF holds letters where they are seen. This puts right-to-left text back as it was typed. */
import { runsOf } from "../runs";
import { onOneBaseline, type Span } from "./geometry";

const RIGHT_TO_LEFT = /(?!\p{N})[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u;
const LEFT_TO_RIGHT = new RegExp(`(?!${RIGHT_TO_LEFT.source}|\u0640)\\p{L}`, "u");
const MIRRORED: Record<string, string> = { "(": ")", ")": "(", "[": "]", "]": "[" };

/** Of the classes that `classOf` gives: what is written against the direction of its page. */
const AMONG_RIGHT_TO_LEFT = /[LN][LN. ]*L(?:\.?N)*|%?(?:N\.?)*N%?(?!\.?[LN])|[LN](?:\.?[LN])*/g;
const AMONG_LEFT_TO_RIGHT = /R(?:[^L]*R)?/g;
const NUMBER = /N(?:\.?N)*/g;

export function isRightToLeft(letters: { text: string }[]): boolean {
  const count = (script: RegExp) => letters.filter(({ text }) => script.test(text)).length;
  const rightToLeft = count(RIGHT_TO_LEFT);
  return rightToLeft > 0 && rightToLeft > count(LEFT_TO_RIGHT);
}

/** Whether right-to-left text resumes after a foreign word, whose space is drawn at its other end. */
export function turnsBack(text: string, next: string): boolean {
  return (
    RIGHT_TO_LEFT.test(next.charAt(0)) && /^\p{L}/u.test(next) && LEFT_TO_RIGHT.test(text.slice(-1))
  );
}

/** Each line's letters from its start, moved so that they also lie in that order. */
export function inLogicalOrder(letters: Span[], mirrored: boolean): Span[] {
  const hasRightToLeft = (some: Span[]) => some.some(({ text }) => RIGHT_TO_LEFT.test(text));
  if (!hasRightToLeft(letters)) return letters;
  return runsOf(letters, onOneBaseline).flatMap((line) => {
    if (!mirrored && !hasRightToLeft(line)) return line;
    const seen = withMarksJoined(line.filter(({ text }) => text.trim())).sort(
      (a, b) => a.left - b.left,
    );
    const cells = runsOf(seen, (a, b) => b.left - a.right < 0.8 * b.size).map(withSpaces);
    return cells.flatMap((cell) => {
      if (mirrored) return withBracketsFacing(turning(cell, AMONG_RIGHT_TO_LEFT, turned));
      return turning(cell, AMONG_LEFT_TO_RIGHT, (run) =>
        withBracketsFacing(turning(turned(run), NUMBER, turned)),
      );
    });
  });
}

function classOf({ text }: Span): string {
  if (RIGHT_TO_LEFT.test(text)) return "R";
  if (LEFT_TO_RIGHT.test(text)) return "L";
  if (/\p{N}/u.test(text)) return "N";
  if (/[%$€£₪]/.test(text)) return "%";
  return /[.,:/@_+&'٫٬-]/.test(text) ? "." : text === " " ? " " : "?";
}

function turning(letters: Span[], pattern: RegExp, turn: (run: Span[]) => Span[]): Span[] {
  const result = [...letters];
  for (const { 0: run, index } of letters.map(classOf).join("").matchAll(pattern)) {
    turn(letters.slice(index, index + run.length)).forEach((it, i) => (result[index + i] = it));
  }
  return result;
}

function turned(run: Span[]): Span[] {
  const axis = run[0]!.left + run.at(-1)!.right;
  return run.toReversed().map((it) => ({ ...it, left: axis - it.right, right: axis - it.left }));
}

function withSpaces(letters: Span[]): Span[] {
  return letters.flatMap((letter, i) => {
    const left = letters[i - 1]?.right ?? letter.left;
    if (letter.left - left < 0.12 * letter.size) return [letter];
    return [{ ...letter, text: " ", left, right: letter.left }, letter];
  });
}

/** A vowel sign is drawn over its letter, before or after it. */
function withMarksJoined(letters: Span[]): Span[] {
  const isMark = (letter?: Span) => /^\s?\p{M}+$/u.test(letter?.text ?? "");
  const copies = letters.map((letter) => ({ ...letter }));
  copies.forEach((mark, i) => {
    if (!isMark(mark)) return;
    const distance = ({ left, right }: Span) => Math.abs(left + right - mark.left - mark.right);
    const near = copies.slice(Math.max(i - 2, 0), i + 3).filter((it) => !isMark(it));
    const [base] = near.sort((a, b) => distance(a) - distance(b));
    if (base) base.text += mark.text.trim();
  });
  return copies.filter((letter) => !isMark(letter));
}

/** Programs differ in whether they name a bracket by its shape or its meaning. The first opens. */
function withBracketsFacing(letters: Span[]): Span[] {
  const first = letters.findIndex(({ text }) => text in MIRRORED);
  if (first < 0) return letters;
  const opensWord = (letters[first - 1]?.text ?? " ") === " ";
  if (opensWord === "([".includes(letters[first]!.text)) return letters;
  return letters.map((it) => ({ ...it, text: MIRRORED[it.text] ?? it.text }));
}
