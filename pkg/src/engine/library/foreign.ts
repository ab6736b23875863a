/** Passages that another source gave, cut and scored as the library's own are. */
import type { Passage } from "../../types";
import type { Wasm } from "../wasm";
import { describe, titled, withProvenance } from "./records";

/** Embedding is what costs, so of long results only the best by keyword get that far. */
const EMBEDDED_A_PLACE = 2;

export interface Foreign extends Partial<Passage> {
  text: string;
  source: string;
  /** With one, it is a passage that selfrag cut and embedded, and is taken as it is. */
  vector?: Float32Array;
}

export interface Ranking {
  query: string;
  /** The message that the query was written for. */
  message?: string;
  count: number;
  origin: string;
  found: Foreign[];
}

interface Embedder {
  query(text: string): Promise<Float32Array>;
  passage(text: string): Promise<Float32Array>;
}

export async function rankForeign(
  wasm: Wasm,
  embed: Embedder,
  { query, message, count, origin, found }: Ranking,
): Promise<Passage[]> {
  const target = await embed.query(query);
  function best(k: number, passages: Foreign[]): [number, Passage][] {
    const vectors = new Float32Array(passages.length * target.length);
    const bare = passages.map(({ vector = [], ...passage }, at) => {
      vectors.set(vector, at * target.length);
      return passage;
    });
    return wasm.rank(query, target, { k, message }, bare, vectors);
  }
  const pieces = found.filter((it) => !it.vector).flatMap((it) => cut(wasm, it));
  const embedded = found.filter((it) => it.vector);
  for (const [at] of best(EMBEDDED_A_PLACE * count, pieces)) {
    const piece = pieces[at] as Foreign;
    embedded.push({ ...piece, vector: await embed.passage(wasm.captioned(piece)) });
  }
  return withProvenance(
    best(count, embedded).map(([, passage]) => passage),
    origin,
  );
}

function cut(wasm: Wasm, { text, start = 0, ...place }: Foreign): Foreign[] {
  const described = describe({ name: place.source, hash: "" }, { id: place.document });
  const document = titled(described, place.title);
  const pieces: Passage[] = wasm.cut(document, [{ kind: "paragraph", text }]);
  return pieces.map((piece) => ({
    ...piece,
    ...place,
    title: piece.title,
    start: start + piece.start,
    end: start + piece.end,
  }));
}
