import type { Page } from "./geometry";

const FEWEST_SAMPLES = 3;

/** Many monospaced fonts do not say that they are. They show it: all their letters are one width. */
export function markMonospace(pages: Page[]): void {
  const spans = pages.flatMap((page) => page.spans);
  const widths = new Map<string, Map<string, number>>();
  for (const { font, text, left, right, size } of spans) {
    if (!/^[ -~]{4,}$/.test(text) || !/[a-z]/.test(text)) continue;
    if (!widths.has(font)) widths.set(font, new Map());
    widths.get(font)!.set(text, (right - left) / (text.length * size));
  }
  const fonts = new Set([...widths.keys()].filter((font) => areEven(widths.get(font)!.values())));
  for (const span of spans) span.monospace ||= fonts.has(span.font);
}

function areEven(letterWidths: Iterable<number>): boolean {
  const sorted = Float64Array.from(letterWidths).sort();
  const at = (share: number) => sorted[Math.floor(sorted.length * share)]!;
  return sorted.length >= FEWEST_SAMPLES && at(0.85) - at(0.15) < 0.002;
}
