import { tidy } from "../blocks";
import { type Run, runsOf } from "../runs";
import { commonest } from "./commonest";
import type { Box, Span } from "./page";

/** Gaps in units of the font size. */
const WORD_GAP = 0.12;
const CELL_GAP = 0.8;

export interface Line extends Box {
  page: number;
  /** The line cut at its wide gaps. */
  cells: Run<Box>;
  spans: Run<Span>;
  /** The font of most of the line. */
  font: string;
  monospace: boolean;
}

/** Joins spans that follow one another along a baseline. */
export function linesOf(spans: Span[], page: number): Line[] {
  const single = spans.filter((span, i) => !overprints(span, spans[i - 1]));
  return runsOf(single, follows).map((run) => lineOf(run, page));
}

export function lineOf(spans: Run<Span>, page: number): Line {
  const length = (span: Span) => span.text.length;
  const size = commonest(spans, (span) => Math.round(span.size * 10) / 10, length)!;
  const { y } = spans.find((span) => Math.abs(span.size - size) < 0.1) ?? spans[0];
  const box = (run: Run<Span>): Box => ({
    text: textOf(run, y, size),
    left: run[0].left,
    right: run.at(-1)!.right,
    y,
    size,
  });
  const cells = runsOf(spans, (a, b) => b.left - a.right < CELL_GAP * size).map(box) as Run<Box>;
  return {
    ...box(spans),
    page,
    cells,
    spans,
    font: commonest(spans, (span) => span.font, length)!,
    monospace: spans.every((span) => span.monospace),
  };
}

export function onOneBaseline(a: Box, b: Box): boolean {
  return Math.abs(a.y - b.y) < 0.5 * Math.max(a.size, b.size);
}

export function sameSize(a: { size: number }, b: { size: number }, tolerance = 0.08): boolean {
  return Math.abs(a.size - b.size) < tolerance * a.size;
}

function follows(previous: Span, span: Span): boolean {
  return onOneBaseline(previous, span) && span.left > previous.right - previous.size;
}

/** Some programs make bold by drawing the text twice. */
function overprints(span: Span, previous?: Span): boolean {
  return (
    span.text === previous?.text && Math.hypot(span.left - previous.left, span.y - previous.y) < 1
  );
}

function textOf(spans: Span[], y: number, size: number): string {
  const pieces = spans.map((span, i) => {
    if (i === 0) return span.text;
    const previous = spans[i - 1]!;
    // A quotation mark from a CJK font is so wide that it covers the space after it.
    const hidesSpace = previous.text.endsWith("”") && /^[A-Za-z]/.test(span.text);
    if (hidesSpace || span.left - previous.right > WORD_GAP * size) return ` ${span.text}`;
    const isRaised = span.size < 0.85 * size && span.y < y - 0.2 * size;
    return isRaised && /^\d/.test(span.text) ? `^${span.text}` : span.text;
  });
  // A soft hyphen that is drawn at a line's end is a real break.
  return tidy(pieces.join("").replace(/\u00AD$/, "-"));
}
