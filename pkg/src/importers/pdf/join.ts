import { runsOf } from "../runs";
import { createUnwrap } from "../unwrap";
import type { Box } from "./geometry";

/** Joins the lines of a paragraph or a cell. */
export type Join = (lines: Box[]) => string;

const HANGUL = /\p{sc=Hangul}/u;

export function createJoin(document: Box[]): Join {
  const unwrap = createUnwrap(document.map((line) => line.text));
  const breaksWord = koreanBreaks(document.filter(({ text }) => HANGUL.test(text)));
  return (lines) =>
    unwrap(runsOf(lines, breaksWord).map((run) => run.map(({ text }) => text).join("")));
}

/** Korean has spaces between words, but breaks a line after any syllable, with no hyphen. */
function koreanBreaks(lines: Box[]): (line: Box, next: Box) => boolean {
  // Most programs draw the space at which they break a line.
  const keepsSpaces = lines.filter(({ spaced }) => spaced).length > lines.length / 10;
  // Failing that, the rest of the document shows whether two syllables go together.
  const together = new Map<string, number>();
  for (const { text } of lines) {
    for (const [, a, space, b] of text.matchAll(/(\p{sc=Hangul})(?=( ?)(\p{sc=Hangul}))/gu)) {
      together.set(a! + b, (together.get(a! + b) ?? 0) + (space ? -1 : 1));
    }
  }
  return (line, next) => {
    const joint = line.text.slice(-1) + next.text.slice(0, 1);
    if (!HANGUL.test(joint) || line.spaced || line.right < next.right - 2 * line.size) return false;
    return keepsSpaces ? !/[.,]/.test(joint) : (together.get(joint) ?? 0) > 0;
  };
}
