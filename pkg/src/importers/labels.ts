import { countWords } from "./blocks";
import type { Block } from "./document";
import { recordWriter } from "./record";

const MOST_PAIRS = 4;
const SAMPLED_ROWS = 50;
const BOX = /^[☐☑☒]$/;

/** The last word of what forms and invoices ask for. */
const FIELD = new RegExp(
  `(^|[\\s/])(${`account address age amount author balance birth brand by category city client code
  colou?r company contact cost country currency customer date deadline department deposit due
  duration e-?mail employee employer end engine fax fee for from gender grade height id invoice
  issued landlord length location make manager manufacturer method mileage mobile model name
  nationality no number order owner period phone place policy position postcode price priority
  project qty quantity rate ref reference registration rent role salary size start state status
  subject subtotal supplier tax team tel telephone tenant terms? time title to total type vat
  vehicle vendor venue version vin website weight width year zip #`.replace(/\s+/g, "|")})\\.?:?$`,
  "i",
);
/** What heads a column, and is neither a label nor a value. */
const COLUMN_NAME =
  /^(field|key|item|property|attribute|parameter|option|setting|feature|column|variable|value|detail|description|definition|meaning|note|comment|example|default|required|answer|result|information|count|unit)s?$/i;

export function opensWithLabel(line: string): boolean {
  return /^\p{Lu}[\p{L}\d ]{0,20}: /u.test(line);
}

export function isHeaderWord(cell: string): boolean {
  return FIELD.test(cell) || COLUMN_NAME.test(cell);
}

/** Whether labels and their values stand side by side, as on a form, so that no row is a header. */
export function isLabelled(table: string[][]): boolean {
  const rows = withoutEmptyColumns(table.slice(0, SAMPLED_ROWS));
  const [first = [], ...rest] = rows;
  const width = Math.max(0, ...rows.map((row) => row.length));
  if (width % 2 === 1 || width > MOST_PAIRS * 2) return false;
  const labels = rows.flatMap(labelsOf).filter(Boolean);
  const areBoxes = (cells: string[]) => cells.length > 0 && cells.every((cell) => BOX.test(cell));
  if (areBoxes(labels) || (first[1] && areBoxes(rows.flatMap(valuesOf).filter(Boolean))))
    return true;
  const isLabel = (cell: string) => countWords(cell) <= 8 && /[\p{L}#]/u.test(cell);
  const heads = (cell: string) => cell.endsWith(":") || isHeaderWord(cell);
  if (!first[0] || !labels.every(isLabel) || valuesOf(first).some(heads)) return false;

  const share = (test: (label: string) => boolean) => labels.filter(test).length / labels.length;
  if (first[0].endsWith(":") && share((label) => label.endsWith(":")) > 0.5) return true;
  if (rest.length === 0 || new Set(labels).size < labels.length * 0.8) return false;
  if (labelsOf(first).some((cell) => COLUMN_NAME.test(cell))) return false;
  const fieldsBelow = rest.flatMap(labelsOf).filter((label) => FIELD.test(label)).length;
  if (fieldsBelow >= (labels.length - width / 2) / 2 && fieldsBelow > 0) return true;
  // A year may head a column, but then amounts stand under it.
  const isValue = (cell: string, x: number) =>
    x % 2 === 1 && /^\P{L}*\d\P{L}*$/u.test(cell) && rest.some((row) => /^\D+$/.test(row[x] ?? ""));
  return width > 2 && share((label) => /\d/.test(label)) === 0 && first.some(isValue);
}

/** The blocks of each row of such a table, which read `Label: value; Label: value`. */
export function labelledBlocks(table: string[][]): Block[][] {
  return withoutEmptyColumns(table).map((row) => {
    if (row.slice(2).every((cell) => !cell)) return recordWriter([], [row])(row);
    const labels = labelsOf(row);
    const values = labels.map((label, i) => row[2 * i + 1] || (label && "(empty)"));
    return recordWriter(labels, [values])(values);
  });
}

function labelsOf(row: string[]): string[] {
  return row.filter((_, x) => x % 2 === 0);
}

function valuesOf(row: string[]): string[] {
  return row.filter((_, x) => x % 2 === 1);
}

/** A blank column often parts two pairs. */
function withoutEmptyColumns(rows: string[][]): string[][] {
  const used: boolean[] = [];
  for (const row of rows) row.forEach((cell, x) => cell && (used[x] = true));
  return rows.map((row) => row.filter((_, x) => used[x]));
}
