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

type Shape = Path & Rect;

const centreOf = (rect: Rect) => (rect.top + rect.bottom) / 2;

export function withDrawnMarks(spans: Span[], paths: Shape[]): Span[] {
  const small = paths.filter((path) => Math.max(widthOf(path), heightOf(path)) < 24);
  const shapes = new Bands(small, (shape) => [centreOf(shape), centreOf(shape)]);
  const lines = new Bands(spans, (span) => [waistOf(span), waistOf(span)]);
  const marks = new Map<Span, Span>();
  // The largest comes last, so that a box wins over the dot in it.
  for (const shape of small.filter(isSquare).sort((a, b) => widthOf(a) - widthOf(b))) {
    const y = centreOf(shape);
    const line = lines.near(y - 6, y + 6).filter((it) => Math.abs(waistOf(it) - y) < 0.3 * it.size);
    const [label] = line
      .filter(({ left, size }) => left >= shape.right && left - shape.right < 2 * size)
      .sort((a, b) => a.left - b.left);
    if (!label || line.some((it) => it.left < shape.right && it.right > shape.left)) continue;
    const opensLine = !line.some(
      ({ right, size }) => right <= shape.left && right > shape.left - 2 * size,
    );
    const text = markOf(shape, label.size, opensLine, shapes.near(shape.top, shape.bottom));
    if (text)
      marks.set(label, { ...label, text, left: shape.left, right: label.left - 0.3 * label.size });
  }
  // With no tick among them, empty boxes may as well be the key of a chart.
  const isForm = [...marks.values()].some(({ text }) => text === TICKED);
  return placed(
    spans,
    [...marks.values()].filter(({ text }) => isForm || text !== UNTICKED),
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
  if (width > 1.7) return undefined;
  const isTick = (other: Shape) =>
    holds(shape, middleOf(other), centreOf(other)) &&
    widthOf(other) > 0.25 * widthOf(shape) &&
    (!isSquare(other) || widthOf(other) < 0.75 * widthOf(shape));
  return near.some(isTick) ? TICKED : UNTICKED;
}
