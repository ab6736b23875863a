import { Bands, overlaps, type Span } from "./geometry";

/** In points: how far up to look for the line that a lone span follows. */
const REACH = 300;

/** Finds the spans around a place on a page. */
export class Surroundings {
  readonly #bands: Bands<Span>;

  constructor(spans: Span[]) {
    this.#bands = new Bands(spans, ({ y }) => [y, y]);
  }

  level({ y, size }: Span): Span[] {
    const reach = 0.65 * size;
    return this.#bands.near(y - reach, y + reach).filter((it) => Math.abs(it.y - y) < reach);
  }

  before(span: Span): Span | undefined {
    return greatest(
      this.level(span).filter(({ left }) => left < span.left),
      (it) => it.left,
    );
  }

  after(span: Span): Span | undefined {
    return greatest(
      this.level(span).filter(({ left }) => left >= span.left),
      (it) => -it.left,
    );
  }

  above(span: Span, reach = REACH): Span | undefined {
    const higher = this.#bands
      .near(span.y - reach, span.y)
      .filter(({ y }) => y < span.y - 0.65 * span.size);
    return greatest(
      higher.filter((it) => overlaps(it, span)),
      ({ y }) => y,
    );
  }

  below(span: Span, reach: number): Span | undefined {
    const lower = this.#bands
      .near(span.y, span.y + reach)
      .filter(({ y }) => y > span.y + 0.65 * span.size);
    return greatest(
      lower.filter((it) => overlaps(it, span)),
      ({ y }) => -y,
    );
  }
}

/** Puts `extras` among `spans` where they would have been, had they been drawn in reading order. */
export function placed(spans: Span[], extras: Span[]): Span[] {
  if (extras.length === 0) return spans;
  const around = new Surroundings(spans);
  const index = new Map(spans.map((span, i) => [span, i]));
  const lineEnd = (i: number): number => {
    while (spans[i + 1] && Math.abs(spans[i + 1]!.y - spans[i]!.y) < 0.5 * spans[i]!.size) i++;
    return i;
  };

  const ranked = extras.map((extra) => {
    const [before, after] = [around.before(extra), around.after(extra)];
    const isNearerNext =
      after &&
      (!before || after.left - extra.right < Math.min(extra.left - before.right, extra.size));
    const anchor = isNearerNext ? after : before;
    if (anchor) {
      const { y, size, font } = anchor;
      return {
        span: { ...extra, y, size, font },
        rank: index.get(anchor)! + (isNearerNext ? -0.2 : 0.2),
      };
    }
    const above =
      around.above(extra) ?? around.above({ ...extra, left: 0, right: Infinity }, extra.y);
    return { span: extra, rank: (above ? lineEnd(index.get(above)!) : -1) + 0.5 };
  });
  const isLower = (a: Span, b: Span) => (Math.abs(a.y - b.y) > 0.5 * a.size ? a.y - b.y : 0);
  return [...spans.map((span, rank) => ({ span, rank })), ...ranked]
    .sort((a, b) => a.rank - b.rank || isLower(a.span, b.span) || a.span.left - b.span.left)
    .map(({ span }) => span);
}

function greatest<T>(items: T[], valueOf: (item: T) => number): T | undefined {
  return items.reduce<T | undefined>((a, b) => (a && valueOf(a) >= valueOf(b) ? a : b), undefined);
}
