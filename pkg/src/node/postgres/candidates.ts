/**
 * The passages that may answer a query: the best by vector and by keyword, of all documents and of
 * those that it may name. The engine then scores them, and keeps to what it does name.
 */
import type { Query } from "../../access/sources/connector";
import type { Results } from "../../lookup";
import type { Admitted } from "./admitted";
import { ALL_MATCHES, toVector } from "./database";
import { namedDocuments } from "./named";
import { begunWords, soughtWords } from "./words";

const MIN_CANDIDATES = 20;
/** The graph's scan gives up before it meets all that a narrow filter admits, so these are all compared. */
const FEW_PASSAGES = 2000;

export async function candidates(admitted: Admitted, query: Query): Promise<Results> {
  const count = Math.max(query.count, MIN_CANDIDATES);
  const search = query.isForEach ? nearestOfEach : nearest;
  const { text, message = text } = query;
  const [vector, words, begun] = [
    toVector(query.vector),
    soughtWords(text, message),
    begunWords(text),
  ];
  const named = await namedDocuments(admitted, text, message);
  const found = [];
  for (const among of [admitted, ...named.map((ids) => admitted.within(ids))]) {
    found.push(...(await search(among, vector, count)));
    found.push(...(await matching(among, words, begun, count)));
  }
  const rows = await admitted.select(
    (condition, ids) => `
      SELECT passage, embedding::text FROM selfrag.passages
      WHERE ${condition} AND id = ANY (${ids}) ORDER BY id`,
    found.map(({ id }) => id),
  );
  const vectors = rows.flatMap(({ embedding }) => JSON.parse(embedding));
  return { passages: rows.map(({ passage }) => passage), vectors };
}

/** The two nearest of each document, so that a long one cannot crowd out the others. */
async function nearestOfEach(admitted: Admitted, vector: string, count: number) {
  const near = await nearest(admitted, vector, FEW_PASSAGES);
  return admitted.select(
    (condition, ids, vector, count) => `
      SELECT id FROM (
        SELECT id, embedding <#> ${vector}::halfvec AS distance,
          row_number() OVER (PARTITION BY document ORDER BY embedding <#> ${vector}::halfvec) AS place
        FROM selfrag.passages WHERE ${condition} AND id = ANY (${ids})) near
      WHERE place <= 2 ORDER BY distance LIMIT ${count}`,
    ...[near.map(({ id }) => id), vector, count],
  );
}

async function nearest(admitted: Admitted, vector: string, count: number) {
  const byGraph = () =>
    admitted.select(
      (condition, vector, count) => `
        SELECT id FROM selfrag.passages WHERE ${condition}
        ORDER BY embedding <#> ${vector}::halfvec LIMIT ${count}`,
      ...[vector, count],
    );
  const exactly = (among: number | null) =>
    admitted.select(
      (condition, vector, count, among) => `
        SELECT id, count(*) OVER ()::integer AS compared
        FROM (SELECT id, embedding FROM selfrag.passages WHERE ${condition} LIMIT ${among}) first
        ORDER BY embedding <#> ${vector}::halfvec LIMIT ${count}`,
      ...[vector, count, among],
    );
  if (!admitted.isFiltered) return byGraph();
  const few = await exactly(FEW_PASSAGES + 1);
  if ((few[0]?.compared ?? 0) <= FEW_PASSAGES) return few;
  const many = await byGraph();
  return many.length === count ? many : exactly(null);
}

/** The function knows the domains and not the filter, so under one its best may all be shut out. */
function matching(admitted: Admitted, text: string, begun: string[], count: number) {
  const [typed] = admitted.format < 2 ? [] : begun;
  // A stop word is a whole word, though others start with it.
  const orBegun = (typed?: string, finished?: string) => `, (
    SELECT to_tsquery('simple', ${typed} || ':*') || to_tsquery('english', ${finished})
    WHERE length(to_tsvector('english', ${typed})) > 0)`;
  return admitted.select(
    (condition, text, among, count, ...begun) => `
      WITH matches AS (
        SELECT ARRAY(SELECT selfrag.matching(${text}, ${among} ${typed ? orBegun(...begun) : ""})) AS ids)
      SELECT id FROM selfrag.passages
      WHERE ${condition} AND id = ANY ((SELECT ids FROM matches)::bigint[])
      ORDER BY array_position((SELECT ids FROM matches), id) LIMIT ${count}`,
    ...[text, admitted.isFiltered ? ALL_MATCHES : count, count],
    ...(typed ? [typed, begun.join(" | ")] : []),
  );
}
