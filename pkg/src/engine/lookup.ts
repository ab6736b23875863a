/** What the loop asks of the documents. */
import type { Passage } from "../types";

export type Lookup =
  | { kind: "search" | "fallback"; text: string; count: number; keywordsOnly?: boolean }
  | { kind: "overview"; text: string; count: number; orAll: boolean };

/** Under sources, a policy or an audit, the caller's side answers every lookup. */
export interface Guard {
  hasFallback: boolean;
  /** The library's domains that the caller may read. */
  domains: string[];
}

/** The loop's `Retriever`. */
export function retrieverOver(
  lookUp: (lookup: Lookup) => Promise<Partial<Passage>[]>,
  hasFallback = false,
) {
  return {
    hasFallback,
    retrieve: (text: string, count: number) => lookUp({ kind: "search", text, count }),
    fallBack: (text: string, count: number) => lookUp({ kind: "fallback", text, count }),
    overview: (text: string, orAll: boolean, count: number) =>
      lookUp({ kind: "overview", text, count, orAll }),
  };
}
