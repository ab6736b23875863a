/** As in a PDF: `[a, b, c, d, e, f]` takes (x, y) to (ax + cy + e, bx + dy + f). */
export type Matrix = [number, number, number, number, number, number];
export type Point = [x: number, y: number];

export const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];

/** In points from the page's top left. */
export interface Rect {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

export interface Column {
  left: number;
  right: number;
}

/** A piece of text on the baseline `y`. */
export interface Box {
  text: string;
  left: number;
  right: number;
  y: number;
  size: number;
  bold?: boolean;
  /** A space was typed after it. */
  spaced?: boolean;
}

export interface Span extends Box {
  font: string;
  monospace: boolean;
  /** A table's rule, or the edge of a column, runs between it and the span before. */
  fenced?: boolean;
  /** Of a letter: it is the first of a string that is drawn at once. */
  opens?: boolean;
  /** The box outside which it is not shown. */
  clip?: Rect;
  /** It opens a further line of the cell above it. */
  wraps?: boolean;
  /** It was filled into a form. */
  entered?: boolean;
  ocr?: boolean;
}

export interface Page {
  number: number;
  height: number;
  /** In the order in which they are drawn, which nearly every program makes the reading order. */
  spans: Span[];
  /** Thin lines, level or upright. */
  rules: Rect[];
  /** Text outside the flow of the page: notes, and what is set sideways. */
  comments: string[];
}

export function apply([a, b, c, d, e, f]: Matrix, x: number, y: number): Point {
  return [a * x + c * y + e, b * x + d * y + f];
}

/** `inner`, then `outer`. */
export function compose(outer: Matrix, inner: ArrayLike<number>): Matrix {
  const [a, b, c, d, e, f] = Array.from(inner) as Matrix;
  const linear: Matrix = [outer[0], outer[1], outer[2], outer[3], 0, 0];
  return [...apply(linear, a, b), ...apply(linear, c, d), ...apply(outer, e, f)];
}

export function boundsOf(points: Point[]): Rect {
  const rect = { left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity };
  for (const [x, y] of points) {
    [rect.left, rect.right] = [Math.min(rect.left, x), Math.max(rect.right, x)];
    [rect.top, rect.bottom] = [Math.min(rect.top, y), Math.max(rect.bottom, y)];
  }
  return rect;
}

export const widthOf = ({ left, right }: Pick<Rect, "left" | "right">) => right - left;
export const heightOf = ({ top, bottom }: Rect) => bottom - top;
export const middleOf = ({ left, right }: Pick<Rect, "left" | "right">) => (left + right) / 2;

/** The height of the middle of small letters. */
export const waistOf = ({ y, size }: Box) => y - 0.3 * size;

export function holds(rect: Rect, x: number, y: number): boolean {
  return x >= rect.left && x <= rect.right && y >= rect.top && y <= rect.bottom;
}

export function overlaps(a: Pick<Rect, "left" | "right">, b: typeof a): boolean {
  return a.left < b.right && b.left < a.right;
}

/** Whether two things start or end at one place. */
export function isFlush(a: Pick<Rect, "left" | "right">, b: typeof a): boolean {
  return Math.abs(a.left - b.left) < 1 || Math.abs(a.right - b.right) < 1;
}

export function onOneBaseline(a: Box, b: Box): boolean {
  return Math.abs(a.y - b.y) < 0.5 * Math.max(a.size, b.size);
}

const BAND = 6;
/** Higher than any page that holds text. */
const MOST_BANDS = 2500;

/** Finds what lies at a height without going through all that is on the page. */
export class Bands<T> {
  readonly #bands = new Map<number, T[]>();

  constructor(items: T[], extentOf: (item: T) => [top: number, bottom: number]) {
    for (const item of items) {
      for (const band of bandsOf(...extentOf(item))) {
        if (!this.#bands.get(band)?.push(item)) this.#bands.set(band, [item]);
      }
    }
  }

  /** All that lies between the heights, and some that is near them. */
  near(top: number, bottom = top): T[] {
    return bandsOf(top, bottom).flatMap((band) => this.#bands.get(band) ?? []);
  }
}

function bandsOf(top: number, bottom: number): number[] {
  const first = Math.floor(top / BAND);
  const length = Math.min(Math.floor(bottom / BAND) - first + 1, MOST_BANDS);
  return Array.from({ length }, (_, i) => first + i);
}
