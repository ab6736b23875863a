/** A table's typed cells stand beside its rows' passages, under the same security and filter. */
import type { Block, Table } from "../../importers/document";
import type { Lookup, Results } from "../../lookup";
import type { Passage } from "../../types";
import type { Admitted } from "./admitted";
import { withoutNul } from "./database";

/** A replica reads a table whole for each question, so a larger one keeps only its text. */
const MAX_ROWS = 20_000;
const MAX_CHARS = 20_000_000;

/** What is stored with the first passage of a row. */
export interface StoredRow {
  table: number;
  /** As JSON. */
  cells: string;
  /** Of a table's first row: its name and columns, as JSON. */
  head?: string;
}

/** By the index of each passage that opens a row. */
export function storedRows(
  tables: Table[],
  blocks: Block[],
  passages: Passage[],
): Map<number, StoredRow> {
  const all = tables.map(() => ({ rows: [] as [number, StoredRow][], chars: 0 }));
  let [start, at] = [0, 0];
  for (const { text, row } of blocks) {
    const end = start + text.length;
    while ((passages[at]?.start ?? Infinity) < start) at++;
    const [passage, own] = [passages[at], row && all[row.table]];
    if (row && own && row.cells.length > 0 && passage && passage.start < end) {
      const cells = JSON.stringify(row.cells);
      const head = own.rows.length === 0 ? JSON.stringify(tables[row.table]) : undefined;
      own.rows.push([at, { table: row.table, cells, head }]);
      own.chars += cells.length + JSON.stringify(passage).length;
    }
    start = end + 1;
  }
  const kept = all.filter(({ rows, chars }) => rows.length <= MAX_ROWS && chars <= MAX_CHARS);
  return new Map(kept.flatMap(({ rows }) => rows));
}

/** In one statement, so that all rows are of one version of the document. */
export async function wholeTable(admitted: Admitted, { text, table }: Lookup): Promise<Results> {
  if (admitted.format < 2) return { passages: [] };
  const rows = await admitted.select(
    (condition, document, table) => `
      SELECT passage, cells, table_head FROM selfrag.passages
      WHERE ${condition} AND document = ${document} AND table_number = ${table} ORDER BY id`,
    ...[withoutNul(text), table],
  );
  const [passages, cells] = [rows.map((it) => it.passage), rows.map((it) => it.cells)];
  return { passages, cells, table: rows[0]?.table_head };
}
