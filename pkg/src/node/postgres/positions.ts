/** Passages by where they stand. A document's rows are written together, so their ids are in its order. */
import type { ByPosition } from "../../access/sources/connector";
import { type Around, REACH } from "../../engine/lookup";
import type { Passage } from "../../types";
import type { Admitted } from "./admitted";
import { withoutNul } from "./database";

/** PostgreSQL keeps JSON that holds a NUL, but will not take any field from it. */
const START = String.raw`(replace(passage::text, '\u0000', '\u0020')::json ->> 'start')::bigint`;

export async function byPosition(admitted: Admitted, lookup: ByPosition): Promise<Passage[]> {
  const rows =
    lookup.kind === "around" ? surroundings(admitted, lookup) : spread(admitted, lookup.count);
  return (await rows).map(({ passage }) => passage);
}

function surroundings(admitted: Admitted, { text, start }: Around) {
  return admitted.select(
    (condition, document, start) => `
      WITH own AS (
        SELECT passage, row_number() OVER (ORDER BY id) AS at
        FROM selfrag.passages WHERE ${condition} AND document = ${document})
      SELECT passage FROM own,
        (SELECT max(at) AS centre FROM own WHERE ${START} <= ${start}::bigint) place
      WHERE abs(at - centre) <= ${REACH} ORDER BY at`,
    ...[withoutNul(text), start],
  );
}

/** The middle passage of each of `count` equal parts. */
function spread(admitted: Admitted, count: number) {
  return admitted.select(
    (condition, count) => `
      SELECT passage FROM selfrag.passages WHERE ${condition} AND id = ANY ((
        SELECT percentile_disc(ARRAY(
          SELECT (part - 0.5) / ${count}::integer FROM generate_series(1, ${count}) part
        )::float8[]) WITHIN GROUP (ORDER BY id)
        FROM selfrag.passages WHERE ${condition})::bigint[])
      ORDER BY id`,
    count,
  );
}
