/** Bullets and check boxes that are drawn as shapes, as browsers and flattened forms draw them. */
import { TICKED, UNTICKED } from "../ticks";
import type { Path } from "./drawing";
import {
  Bands,
  heightOf,
  holds,
  middleOf,
  type Rect,
  type Span,
  waistOf,
  widthOf,
} from "./geometry";
import { placed } from "./place";

const TYPED_TICK = /^[Xx×✓✔✗✘]$/;

type Shape = Path & Rect;

const centreOf = (rect: Rect) => (rect.top + rect.bottom) / 2;

export function withDrawnMarks(spans: Span[], paths: Shape[]): Span[] {
  const small = paths.filter((path) => Math.max(widthOf(path), heightOf(path)) < 24);
  const shapes = new Bands(small, (shape) => [centreOf(shape), centreOf(shape)]);
  const lines = new Bands(spans, (span) => [waistOf(span), waistOf(span)]);
  const [marks, ticks] = [new Map<Span, Span>(), new Set<Span>()];
  // The largest comes last, so that a box wins over the dot in it.
  for (const shape of small.filter(isSquare).sort((a, b) => widthOf(a) - widthOf(b))) {
    const y = centreOf(shape);
    const line = lines.near(y - 6, y + 6).filter((it) => Math.abs(waistOf(it) - y) < 0.3 * it.size);
    const [label] = line
      .filter(({ left, size }) => left >= shape.right && left - shape.right < 2 * size)
      .sort((a, b) => a.left - b.left);
    const [within, ...more] = line.filter((it) => it.left < shape.right && it.right > shape.left);
    if (!label || more.length > 0 || (within && !TYPED_TICK.test(within.text))) continue;
    if (within) ticks.add(within);
    const opensLine = !line.some(
      ({ right, size }) => right <= shape.left && right > shape.left - 2 * size,
    );
    const text = within
      ? TICKED
      : markOf(shape, label.size, opensLine, shapes.near(shape.top, shape.bottom));
    if (text)
      marks.set(label, { ...label, text, left: shape.left, right: label.left - 0.3 * label.size });
  }
  return placed(
    spans.filter((span) => !ticks.has(span)),
    [...marks.values()],
  );
}

function isSquare(shape: Shape): boolean {
  const isRound = shape.curves >= 4;
  return (
    (isRound || shape.closed) && Math.abs(widthOf(shape) - heightOf(shape)) < 0.2 * widthOf(shape)
  );
}

function markOf(shape: Shape, size: number, opensLine: boolean, near: Shape[]): string | undefined {
  const width = widthOf(shape) / size;
  if (width < 0.55) return width > 0.15 && opensLine ? "•" : undefined;
  if (width > 2) return undefined;
  const isTick = (other: Shape) =>
    other !== shape &&
    (other.stroke !== undefined || other.coloured || shape.coloured) &&
    holds(shape, middleOf(other), centreOf(other)) &&
    widthOf(other) > 0.25 * widthOf(shape) &&
    (!isSquare(other) || widthOf(other) < 0.75 * widthOf(shape));
  if (near.some(isTick)) return TICKED;
  // A patch of colour is the key of a chart.
  const isPatch = (other: Shape) =>
    other.coloured &&
    holds(other, middleOf(shape), centreOf(shape)) &&
    widthOf(other) > 0.75 * widthOf(shape);
  return near.some(isPatch) ? undefined : UNTICKED;
}
