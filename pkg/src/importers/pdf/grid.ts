import { Bands, type Rect } from "./geometry";
import { isLevel } from "./rules";

/** In points: how near two rules come where they meet, or where they are one. */
const TOUCH = 2.5;
/** Of either direction. With more, the page is a drawing. */
const MOST_RULES = 1500;

/** From the first row or column up to the last, which is not included. */
export type Range = [from: number, to: number];

/** Rules that meet one another, and the cells between them. */
export class Grid {
  readonly xs: number[];
  readonly ys: number[];
  readonly #level: Bands<Rect>;
  readonly #upright: Bands<Rect>;

  constructor(level: Rect[], upright: Rect[]) {
    const ends = (values: number[]) => [Math.min(...values), Math.max(...values)];
    // The outer rules are often left out.
    this.xs = distinct([
      ...upright.map((it) => it.left),
      ...ends(level.flatMap((it) => [it.left, it.right])),
    ]);
    this.ys = distinct([
      ...level.map((it) => it.top),
      ...ends(upright.flatMap((it) => [it.top, it.bottom])),
    ]);
    this.#level = new Bands(level, ({ top }) => [top, top]);
    this.#upright = new Bands(upright, ({ left }) => [left, left]);
  }

  static allOn(rules: Rect[]): Grid[] {
    const [level, upright] = [
      new Set(rules.filter(isLevel)),
      new Set(rules.filter((it) => !isLevel(it))),
    ];
    if (Math.max(level.size, upright.size) > MOST_RULES) return [];
    const grids: Grid[] = [];
    for (const first of upright) {
      const found = [first];
      upright.delete(first);
      for (const rule of found) {
        const across = isLevel(rule) ? upright : level;
        for (const other of across)
          if (meet(rule, other) && across.delete(other)) found.push(other);
      }
      const grid =
        found.length > 2 &&
        new Grid(
          found.filter(isLevel),
          found.filter((it) => !isLevel(it)),
        );
      if (grid && grid.xs.length > 2 && grid.ys.length > 1) grids.push(grid);
    }
    return grids;
  }

  get width(): number {
    return this.xs.at(-1)! - this.xs[0]!;
  }

  /** The columns at which a cell of this row starts. */
  edgesIn(row: number): number[] {
    const y = (this.ys[row]! + this.ys[row + 1]!) / 2;
    return [...new Set(this.xs.slice(0, -1).map((x) => this.cellAt(x + TOUCH, y).columns[0]))];
  }

  holds(x: number, y: number): boolean {
    return x > this.xs[0]! && x < this.xs.at(-1)! && y > this.ys[0]! && y < this.ys.at(-1)!;
  }

  /** The rows and columns that the cell around a point takes up, and the row of the point itself. */
  cellAt(x: number, y: number): { row: number; rows: Range; columns: Range } {
    const isRuled = (
      bands: Bands<Rect>,
      side: "top" | "left",
      at: number,
      crosses: (rule: Rect) => boolean,
    ) =>
      bands
        .near(at, at + 2 * TOUCH)
        .some((rule) => Math.abs(rule[side] - at) <= 2 * TOUCH && crosses(rule));
    return {
      row: this.ys.findLastIndex((top) => top < y),
      rows: around(this.ys, y, (top) =>
        isRuled(this.#level, "top", top, (it) => it.left <= x && it.right >= x),
      ),
      columns: around(this.xs, x, (left) =>
        isRuled(this.#upright, "left", left, (it) => it.top <= y && it.bottom >= y),
      ),
    };
  }
}

function around(edges: number[], at: number, isRuled: (edge: number) => boolean): Range {
  let from = edges.findLastIndex((edge) => edge < at);
  let to = from + 1;
  while (from > 0 && !isRuled(edges[from]!)) from--;
  while (to < edges.length - 1 && !isRuled(edges[to]!)) to++;
  return [from, to];
}

function meet(a: Rect, b: Rect): boolean {
  return (
    a.left - TOUCH <= b.right &&
    b.left - TOUCH <= a.right &&
    a.top - TOUCH <= b.bottom &&
    b.top - TOUCH <= a.bottom
  );
}

function distinct(values: number[]): number[] {
  const kept: number[] = [];
  for (const value of values.sort((a, b) => a - b)) {
    if (value - (kept.at(-1) ?? -Infinity) > 2 * TOUCH) kept.push(value);
  }
  return kept;
}
