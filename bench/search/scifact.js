import { build, embedAll, mean, passagesOf, readSet } from "./support.js";

/** An abstract is several passages, so more are asked for than the ten that are judged. */
export const DEPTH = 40;

export async function loadSciFact() {
  const documents = readSet("scifact/corpus").map(({ id, title, passage }) => ({
    id: String(id),
    title,
    blocks: [{ kind: "paragraph", text: passage }],
  }));
  const passages = await passagesOf(documents);
  const { vectors } = await embedAll(passages.map(({ text }) => text));
  const { library } = await build(documents, (index) => vectors[index]);
  const search = async (text, vector, keywordWeight) =>
    (await library.search(text, vector, { k: DEPTH, keywordWeight })).map((it) => it.document);
  return { passages, vectors, search };
}

/** nDCG@10 of `search(text, vector)`, which gives documents' ids. */
export async function ndcg(querySet, search) {
  const queries = readSet(`scifact/${querySet}`);
  const { vectors } = await embedAll(queries.map(({ query }) => query));
  const gain = (hits) =>
    hits.slice(0, 10).reduce((sum, hit, at) => sum + hit / Math.log2(at + 2), 0);
  const scores = [];
  for (const [index, { query, relevant_doc_ids }] of queries.entries()) {
    const relevant = relevant_doc_ids.map(String);
    const found = [...new Set(await search(query, vectors[index]))];
    scores.push(gain(found.map((id) => relevant.includes(id))) / gain(relevant.map(() => true)));
  }
  return mean(scores);
}
