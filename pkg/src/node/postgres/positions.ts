/** Passages by where they stand. A document's rows are written together, so their ids are in its order. */
import type { Lookup, Results } from "../../lookup";
import type { Admitted } from "./admitted";
import { withoutNul } from "./database";
import { namedDocuments } from "./named";

/** The pipeline looks among so many for those that a message names. */
const LISTED_DOCUMENTS = 500;

/** PostgreSQL keeps JSON that holds a NUL, but will not take any field from it. */
const field = (name: string) =>
  String.raw`(replace(passage::text, '\u0000', '\u0020')::json ->> '${name}')`;

export async function byPosition(admitted: Admitted, lookup: Lookup): Promise<Results> {
  const select = { documents: openings, sections: outline }[lookup.kind as string] ?? surroundings;
  const rows = await select(admitted, lookup);
  return { passages: rows.map(({ passage }) => passage), count: rows[0]?.documents ?? 0 };
}

function surroundings(admitted: Admitted, { text, start, count }: Lookup) {
  return admitted.select(
    (condition, document, start, reach) => `
      WITH own AS (
        SELECT passage, row_number() OVER (ORDER BY id) AS at
        FROM selfrag.passages WHERE ${condition} AND document = ${document})
      SELECT passage FROM own,
        (SELECT max(at) AS centre FROM own WHERE ${field("start")}::bigint <= ${start}::bigint) place
      WHERE abs(at - centre) <= ${reach} ORDER BY at`,
    ...[withoutNul(text), start, count],
  );
}

/** Each document's first passage. Those that the message may name come first. */
async function openings(admitted: Admitted, { text }: Lookup) {
  const named = await namedDocuments(admitted, text);
  return admitted.select(
    (condition, message, named) => String.raw`
      WITH firsts AS (
        SELECT min(id) AS id, count(*) OVER ()::integer AS documents
        FROM selfrag.passages WHERE ${condition} GROUP BY document
        ORDER BY document <> ALL (${named}),
          strpos(lower(${message}), lower(regexp_replace(document, '^.*/|\.\w+$', '', 'g'))) = 0,
          document
        LIMIT ${LISTED_DOCUMENTS})
      SELECT passage, documents FROM firsts JOIN selfrag.passages USING (id)
      WHERE ${condition} ORDER BY document`,
    ...[withoutNul(text), named.flat()],
  );
}

/** The first passage under each heading, and the first of each of `count` even parts. */
function outline(admitted: Admitted, { text, count }: Lookup) {
  return admitted.select(
    (condition, document, count) => `
      WITH own AS (
        SELECT id, passage, ${field("heading")} AS heading, ntile(${count}) OVER (ORDER BY id) AS part
        FROM selfrag.passages WHERE ${condition} AND document = ${document})
      SELECT passage FROM (
        SELECT id, passage,
          (heading, part) IS DISTINCT FROM (lag(heading) OVER before, lag(part) OVER before) AS opens
        FROM own WINDOW before AS (ORDER BY id)) marked
      WHERE opens ORDER BY id`,
    ...[withoutNul(text), count],
  );
}
