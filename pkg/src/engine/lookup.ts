/** What the loop asks of the documents. */
import { invalid } from "../error";
import type { Passage, Place } from "../types";

/** How many passages on each side are a passage's surroundings. */
export const REACH = 2;

/** `text` is the document's id. */
export type Around = {
  kind: "around";
  text: string;
  count: number;
  start: number;
  origin?: string;
};

export type Lookup = (
  | { kind: "search" | "fallback"; text: string; count: number; keywordsOnly?: boolean }
  | { kind: "overview"; text: string; count: number; orAll: boolean }
  | Around
) & {
  /** What was asked. The file or day that it names still holds when a query leaves it out. */
  message?: string;
};

export function around(place: Pick<Place, "document" | "start" | "origin">): Around {
  const { document, start, origin } = Object(place) as Place;
  if (typeof document !== "string" || !Number.isSafeInteger(start) || start < 0) {
    throw invalid("A place has a document and a start. Give a citation or a passage.");
  }
  return { kind: "around", text: document, count: 2 * REACH + 1, start, origin };
}

/** Under sources, a policy or an audit, the caller's side answers every lookup. */
export interface Guard {
  /** Tells identities apart, so that none gains time from what another asked. */
  caller: string;
  hasFallback: boolean;
  /** There are sources beside the library, that every search goes to. */
  hasSources: boolean;
  /** The library's domains that the caller may read. */
  domains: string[];
  /** The labels of the folders that they may not. */
  barred: string[];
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
