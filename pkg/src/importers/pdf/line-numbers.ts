import { commonest } from "./commonest";
import { onOneBaseline, type Span } from "./geometry";
import { linesOf } from "./lines";

/** The share of a page's text that may stray into its margin, as a long line of code does. */
const MOST_STRAYS = 0.1;

/** Line numbers count up evenly, one above the other, in a margin. */
export function withoutLineNumbers(spans: Span[]): Span[] {
  const digits = spans.filter(isNumber);
  const words = spans.filter((span) => !isNumber(span));
  const stacks = (["left", "right"] as const).map((side) => {
    const edge = commonest(digits, (span) => Math.round(span[side])) ?? 0;
    return digits.filter((span) => Math.abs(span[side] - edge) < 1.5);
  });
  const numbers = new Set(
    stacks.filter((stack) => liesInMargin(stack, words) && numbersLines(stack, words)).flat(),
  );
  return spans.filter((span) => !numbers.has(span));
}

function isNumber({ text }: Span): boolean {
  return /^\d+$/.test(text);
}

function liesInMargin([first]: Span[], words: Span[]): boolean {
  if (!first) return false;
  const before = words.filter((word) => word.left < first.right).length;
  const after = words.filter((word) => word.right > first.left).length;
  return Math.min(before, after) <= words.length * MOST_STRAYS;
}

function numbersLines(stack: Span[], words: Span[]): boolean {
  const steps = stack.slice(1).map((span, i) => Number(span.text) - Number(stack[i]!.text));
  if (steps.length === 0 || !steps.every((step) => step === 1 || step === 5)) return false;
  const beside = words.find((word) => onOneBaseline(word, stack[0]!)) ?? words[0];
  if (stack[0]!.size < 0.8 * (beside?.size ?? 0)) return true;
  // At the size of the text they could be the first column of a table, or number paragraphs.
  const lines = linesOf(words, 0);
  const isProse = lines.filter((line) => line.cells.length > 1).length < lines.length / 2;
  return isProse && steps.length >= 5 && stack.length * steps[0]! >= lines.length * 0.8;
}
