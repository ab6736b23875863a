import type { Citation, Passage } from "selfrag";

export type Target = Pick<Citation, "document" | "source"> & Partial<Citation>;

export interface Hit {
  /** Of its passage. */
  index: number;
  from: number;
  to: number;
  /** The text that comes before it on its page. */
  before: string;
}

/** By its offsets, or else by its words, since the document may have been replaced. */
export function locate(passages: Passage[], { quote, start = 0 }: Target): Hit | undefined {
  if (!quote) return undefined;
  const hits = passages.map((passage, index) => {
    const offset = start - passage.start;
    const isExact = offset >= 0 && passage.text.startsWith(quote, offset);
    return { passage, index, isExact, from: isExact ? offset : passage.text.indexOf(quote) };
  });
  const hit = hits.find(({ isExact }) => isExact) ?? hits.find(({ from }) => from >= 0);
  if (!hit) return undefined;
  const { passage, index, from } = hit;
  const earlier = passages.slice(0, index).filter(({ page }) => page === passage.page);
  const before = [...earlier.map(({ text }) => text), passage.text.slice(0, from)].join("\n");
  return { index, from, to: from + quote.length, before };
}
