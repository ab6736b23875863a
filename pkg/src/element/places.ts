import type { SelfRag } from "../client/self-rag";
import type { Passage } from "../types";

const RESULTS = 5;
/** A long table or list may give hundreds of passages under one heading. */
const DEPTHS = [25, 200, 1000];

/** The best passage of each of the best places, so that no two results lead to the same one. */
export async function searchPlaces(rag: SelfRag, query: string): Promise<Passage[]> {
  let best: Passage[] = [];
  for (const k of DEPTHS) {
    const { passages } = await rag.search(query, { k, keywordsOnly: true });
    best = firstOfEach(passages, ({ document, heading, page }) => [document, heading, page]);
    // A site may serve one page under two names.
    best = firstOfEach(best, ({ title, heading, text }) => [title, heading, text]);
    if (best.length >= RESULTS || passages.length < k) break;
  }
  return best.slice(0, RESULTS);
}

function firstOfEach(passages: Passage[], keyOf: (passage: Passage) => unknown[]): Passage[] {
  const keys = passages.map((it) => JSON.stringify(keyOf(it)));
  return passages.filter((_, at) => keys.indexOf(keys[at] as string) === at);
}
