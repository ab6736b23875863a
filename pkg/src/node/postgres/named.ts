/** The documents that a text may name, by their file, their date or their version. */
import type { Admitted } from "./admitted";
import { ALL_MATCHES } from "./database";
import { documentsNamed, type Name } from "./keys";

/** The ids of those for each name. No list is empty, and no two are the same. */
export async function namedDocuments(admitted: Admitted, ...texts: string[]): Promise<string[][]> {
  const found: string[][] = [];
  for (const name of distinct(texts.flatMap(documentsNamed))) {
    found.push(await closest(admitted, name));
  }
  return distinct(found.filter((ids) => ids.length > 0));
}

/** Those found in the first way that finds any. `OFFSET 0` keeps each way a lookup by id. */
async function closest(admitted: Admitted, name: Name): Promise<string[]> {
  const rows = await admitted.select(
    (condition, ways, among) => `
      SELECT document FROM unnest(${ways}::text[]) WITH ORDINALITY AS ways (keys, place),
        LATERAL (
          SELECT document FROM selfrag.passages
          WHERE ${condition} AND id = ANY (ARRAY(SELECT selfrag.matching(keys, ${among})))
          OFFSET 0) holders
      ORDER BY place FETCH FIRST ROW WITH TIES`,
    name.filter((keys) => keys.length > 0).map((keys) => keys.join(" ")),
    ALL_MATCHES,
  );
  return rows.map(({ document }) => document).sort();
}

function distinct<T>(values: T[]): T[] {
  return [...new Map(values.map((it) => [JSON.stringify(it), it])).values()];
}
