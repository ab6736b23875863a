import { tidy } from "../blocks";
import type { Block } from "../document";
import { type Run, runsOf } from "../runs";
import { isAmount } from "../table";
import { turnsBack } from "./bidi";
import { commonest } from "./commonest";
import { type Box, onOneBaseline, type Span } from "./geometry";
import { TICKED, UNTICKED } from "../ticks";
import { WORD_GAP } from "./spans";
import { CELL_GAP } from "./tab-stops";

export interface Cell extends Box {
  spans: Run<Span>;
}

export interface Line extends Cell {
  page: number;
  /** The line cut at its wide gaps. */
  cells: Run<Cell>;
  /** The font of most of the line. */
  font: string;
  monospace: boolean;
}

/** Joins spans that follow one another along a baseline. */
export function linesOf(spans: Span[], page: number): Line[] {
  const runs: Run<Span>[] = [];
  /** The last span of the open line that is neither raised nor lowered. */
  let base: Span | undefined;
  for (const span of spans) {
    const run = runs.at(-1);
    const isNext = run && span.left > run.at(-1)!.right - run.at(-1)!.size;
    if (
      isNext &&
      !standsApart(base!, span) &&
      (onOneBaseline(base!, span) || isScript(run.at(-1)!, span))
    ) {
      run.push(span);
      if (span.size > 0.9 * base!.size && (span.size > base!.size || !isRaised(span, base!)))
        base = span;
    } else runs.push([(base = span)]);
  }
  return runs.map((run) => lineOf(run, page));
}

export function lineOf(spans: Run<Span>, page: number): Line {
  const length = (span: Span) => span.text.length;
  const size = commonest(
    spans,
    (span) => Math.round(span.size * 10) / 10,
    (span) => length(span) * span.size ** 2,
  )!;
  const { y } = spans.find((span) => Math.abs(span.size - size) < 0.1) ?? spans[0];
  const isOne = (a: Span, b: Span) => {
    const gap = (b.left - a.right) / size;
    const isBox = a.text === TICKED || a.text === UNTICKED;
    return !b.fenced && gap < (isBox ? 2 : a.ocr ? 1.2 : CELL_GAP) && !(b.entered && a.entered);
  };
  const cells = runsOf(spans, isOne).map((run) => cellOf(run, { y, size })) as Run<Cell>;
  return {
    ...cellOf(
      spans,
      { y, size },
      cells
        .map(({ text }) => text)
        .filter(Boolean)
        .join(" "),
    ),
    page,
    cells,
    font: commonest(spans, (span) => span.font, length)!,
    monospace:
      spans.every((span) => span.monospace || !/[\p{L}\p{N}]/u.test(span.text)) &&
      spans.some((span) => span.monospace),
  };
}

export function cellOf(
  spans: Run<Span>,
  { y, size }: Pick<Box, "y" | "size">,
  text = textOf(spans, baselineOf(spans, { y, size })),
): Cell {
  const { right, spaced } = spans.at(-1)!;
  const bold = spans.every((span) => span.bold && !span.entered);
  return {
    text,
    left: spans[0].left,
    right,
    y,
    size,
    bold,
    spaced,
    spans,
  };
}

/** A raised figure may push the rest of its cell below the line of its neighbours. */
export function baselineOf(spans: Span[], { y, size }: Pick<Box, "y" | "size">) {
  return { y: spans.find((span) => Math.abs(span.size - size) < 0.1)?.y ?? y, size };
}

/** Where a block that is made of these lines came from. */
export function originOf(lines: Line[]): Pick<Block, "page" | "ocr"> {
  const ocr = lines.some(({ spans }) => spans.some((span) => span.ocr));
  return { page: lines[0]?.page, ...(ocr && { ocr }) };
}

/** An amount or a date, with at most a short unit or a month's name. */
export function isFigure({ text }: Pick<Box, "text">): boolean {
  return isAmount(text.replace(/\b[A-Za-z]{1,3}\b/, ""));
}

export function sameSize(a: { size: number }, b: { size: number }, tolerance = 0.08): boolean {
  return Math.abs(a.size - b.size) < tolerance * a.size;
}

/** A title, and the small print at the other end of its line. */
function standsApart(a: Span, b: Span): boolean {
  const [small, large] = [Math.min(a.size, b.size), Math.max(a.size, b.size)];
  return large > 1.6 * small && b.left - a.right > 4 * large;
}

/** Whether one of two neighbours is an exponent, an index or a footnote's mark of the other. */
function isScript(a: Span, b: Span): boolean {
  const [small, large] = a.size < b.size ? [a, b] : [b, a];
  const gap = (b.left - a.right) / large.size;
  const isShort = small.text.length <= 12 && small.size < 0.9 * large.size;
  return isShort && gap > -0.2 && gap < 0.5 && Math.abs(a.y - b.y) < 0.75 * large.size;
}

export function isRaised(span: Span, { y, size }: Pick<Box, "y" | "size">): boolean {
  return !span.ocr && span.y < y - (span.size < 0.9 * size ? 0.2 : 0.28) * size;
}

function textOf(spans: Span[], line: Pick<Box, "y" | "size">): string {
  const pieces = spans.map((span, i) => {
    const previous = spans[i - 1];
    if (!previous) return span.text;
    const gap = (span.left - previous.right) / line.size;
    // A quotation mark from a CJK font is so wide that it covers the space after it.
    const hidesSpace = previous.text.endsWith("”") && /^[A-Za-z]/.test(span.text);
    const isEntry = span.entered || previous.entered;
    if (
      hidesSpace ||
      isEntry ||
      span.fenced ||
      turnsBack(previous.text, span.text) ||
      gap > (previous.spaced ? 0.03 : WORD_GAP)
    )
      return ` ${span.text}`;
    const [isUp, wasUp] = [isRaised(span, line), isRaised(previous, line)];
    if (isUp && !wasUp && /^[-−–+]?\d|^[-−–]$/.test(span.text)) return `^${span.text}`;
    // Flattened, 2 with an exponent n, or a footnote's mark before a figure, would be another number.
    if (isUp && !wasUp && /\d$/.test(previous.text) && /^[a-z]$/.test(span.text))
      return `^${span.text}`;
    if (wasUp && !isUp && /\d$/.test(previous.text) && /^[\d\p{Lu}]/u.test(span.text))
      return ` ${span.text}`;
    const isLowered = span.size < 0.9 * line.size && span.y > line.y + 0.1 * line.size && !span.ocr;
    return isLowered && /\d$/.test(previous.text) && /^\d/.test(span.text)
      ? `_${span.text}`
      : span.text;
  });
  // A soft hyphen that is drawn at a line's end is a real break.
  return tidy(pieces.join("").replace(/\u00AD$/, "-"));
}
