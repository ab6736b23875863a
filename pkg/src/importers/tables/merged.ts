import type { TableRecord } from "../document";
import type { Reading, Written } from "./column";

/** Heads numbers that say which rows these are, and that nobody adds up. */
const NAMING =
  /(^|[^\p{L}])(id|no|nr|number|code|ref|order|invoice|year|quarter|month|week|day|grade|level|floor|room|zone|group|#)\.?$/iu;
const YEAR = /^((19|20)\d\d)?$/;

/** An amount that is merged over several rows is in the first of them, so that a sum has it once. */
export function countedOnce(
  reading: Reading | undefined,
  { index, name }: Written,
  records: TableRecord[],
): Reading | undefined {
  if (reading?.values !== "number" || reading.unit === "%") return reading;
  const { cells, unit } = reading;
  if (!unit && (index === 0 || NAMING.test(name) || cells.every((cell) => YEAR.test(cell))))
    return reading;
  return { ...reading, cells: cells.map((cell, y) => (records[y]!.repeated?.[index] ? "" : cell)) };
}
