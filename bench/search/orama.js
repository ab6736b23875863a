import { create, insertMultiple, search } from "@orama/orama";
import { WIDTH } from "./support.js";

/** Orama's hybrid search over the same passages and vectors. It gives their documents' ids. */
export async function oramaOf(passages, vectors) {
  const database = create({
    schema: { text: "string", vector: `vector[${WIDTH}]` },
    components: { tokenizer: { stemming: true } },
  });
  const rows = passages.map(({ id, text }, at) => ({
    document: id,
    text,
    vector: [...vectors[at]],
  }));
  await insertMultiple(database, rows);
  return async (term, vector, limit) => {
    // Its default similarity of 0.8 would leave out nearly every vector.
    const query = { mode: "hybrid", term, vector: { value: vector, property: "vector" } };
    const { hits } = await search(database, { ...query, similarity: 0.2, limit });
    return hits.map((hit) => hit.document.document);
  };
}
