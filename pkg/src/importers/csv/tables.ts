import { isHeaderWord } from "../labels";
import { runsOf } from "../runs";
import { filled, isAmount } from "../table";
import { findHeader } from "./header";

const SAMPLED_ROWS = 20;

/** An export may hold several tables, such as holdings and then trades, with empty rows between. */
export function tablesOf(runs: string[][][]): string[][][] {
  const tables: string[][][] = [];
  // Lines that stand alone belong to the rows under them, as their title.
  for (const group of runsOf(runs, (above) => above.every((row) => filled(row).length < 2))) {
    const [rows, open] = [group.flat(), tables.at(-1)];
    if (!open || opensTable(rows, open)) tables.push(rows);
    else for (const row of rows) open.push(row);
  }
  return tables;
}

function opensTable(rows: string[][], above: string[][]): boolean {
  const { end, names } = findHeader(rows);
  const body = rows.slice(end, end + SAMPLED_ROWS);
  const overAmounts = names.filter((name, x) => {
    const values = filled(body.map((row) => row[x] ?? ""));
    return name && values.length > 0 && values.every(isAmount);
  });
  // A record may have a word, such as "pending", for one of its figures.
  const isHeader = overAmounts.length > 1 || overAmounts.some(isHeaderWord);
  if (!isHeader || names.some(isAmount)) return false;
  // A few narrow rows are the notes of this table, and one wide row is the top of its header.
  const wide = above.slice(0, SAMPLED_ROWS).filter((row) => filled(row).length > names.length / 2);
  return above.length > SAMPLED_ROWS || wide.length > 1;
}
