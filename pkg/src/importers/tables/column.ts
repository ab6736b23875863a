/** What a column holds, judged by all of its cells. */
import type { Column, SheetValue } from "../document";
import type { Pace } from "../pace";
import {
  type Amount,
  amountOf,
  currencyOf,
  type DecimalMark,
  isMeasure,
  unitKey,
  unitOf,
  valueOf,
} from "./amounts";
import { dateOf, type DateOrder } from "./dates";

export type Convention = DecimalMark | DateOrder;

export interface Written {
  index: number;
  name: string;
  /** Empty where the file has a blank, a dash or "n/a". */
  cells: string[];
  stored: (SheetValue | undefined)[];
}

/** One way to read a column. It has no `convention` if every one gives the same. */
export interface Reading extends Omit<Column, "name"> {
  cells: string[];
  convention?: Convention;
}

/** The share of a column's cells that may be words such as "pending". */
const RARE = 0.2;
const CELLS_A_TURN = 4096;
const VERSION_HEADER = /\b(version|ver|release|firmware|clause|section)( no| number)?\.?$|^v$/i;
const CODE_HEADER =
  /\b(zip|post(al)? ?code|plz|isbn|ean|upc|sku|barcode|iban|code|(account|card|serial|part) (no|number))\.?$/i;
const PHONE_HEADER = /phone|\b(tel|telefon|fax|mobile?|cell|contact)\b/i;
/** A leading zero, more digits than a number keeps, a dialling code, or a version. */
const CODE = /^(0\d[\d ]*|\d{16,}|\+\d[\d ]{9,}|v?\d+\.\d\d?(\.\d+)+)$/;

/** None if the column is text, and several if its own cells do not settle how it is written. */
export async function readingsOf(column: Written, pace: Pace): Promise<Reading[]> {
  const dates = await asDates(column, pace);
  const readings = dates.length > 0 ? dates : await asNumbers(column, pace);
  const [first, ...rest] = readings;
  const agrees = ({ cells }: Reading) => cells.every((cell, y) => cell === first!.cells[y]);
  return rest.length > 0 && rest.every(agrees) ? [{ ...first!, convention: undefined }] : readings;
}

/** What `parse` makes of each cell, unless it fails on more than a rare one. */
async function parsed<T>(
  cells: string[],
  parse: (cell: string, y: number) => T | undefined,
  pace: Pace,
): Promise<(T | undefined)[] | undefined> {
  const count = cells.reduce((sum, cell) => sum + Number(cell !== ""), 0);
  let spare = Math.max(count * RARE, count > 2 ? 1 : 0);
  const values: (T | undefined)[] = [];
  for (let y = 0; y < cells.length; y++) {
    values.push(cells[y] ? parse(cells[y]!, y) : undefined);
    if (cells[y] && values[y] === undefined && --spare < 0) return;
    if (y % CELLS_A_TURN === CELLS_A_TURN - 1) await pace();
  }
  return count > 0 ? values : undefined;
}

async function asDates({ name, cells, stored }: Written, pace: Pace): Promise<Reading[]> {
  const isCalledDate = /\b(date|day|datum)\b/i.test(name.replaceAll("_", " "));
  const dateIn = (order: DateOrder) => (cell: string, y: number) => {
    if (typeof stored[y] === "string") return stored[y];
    return dateOf(isCalledDate ? cell.replace(/^(\d{4})(\d\d)(\d\d)$/, "$1-$2-$3") : cell, order);
  };
  // A season, such as 2010-11, is no month.
  const isSeason = (cell: string) => /^\d\d(\d\d)-(\d\d)$/.exec(cell)?.slice(1).map(Number);
  if (cells.every((cell) => !cell || isSeason(cell)?.reduce((from, to) => to - from) === 1))
    return [];

  const needsOrder = cells.some((cell) => /^\d\d?[-/.] ?\d\d?[-/.]/.test(cell));
  const found = new Map<DateOrder | undefined, (string | undefined)[]>();
  for (const order of needsOrder ? (["dmy", "mdy", "ymd"] as const) : [undefined]) {
    const dates = await parsed(cells, dateIn(order ?? "ymd"), pace);
    if (dates) found.set(order, dates);
  }
  // A date that only another order can read rules this one out.
  const all = [...found.values()];
  const isDate = (y: number) =>
    needsOrder && (all.some((it) => it[y]) || dateOf(cells[y]!, "dmy") || dateOf(cells[y]!, "mdy"));
  return [...found]
    .filter(([, dates]) => dates.every((date, y) => date ?? !isDate(y)))
    .map(([convention, dates]) => ({
      values: "date",
      cells: dates.map((date, y) => date ?? cells[y]!),
      convention,
    }));
}

async function asNumbers(column: Written, pace: Pace): Promise<Reading[]> {
  const { name, cells, stored } = column;
  const numberIn = (cell: string, y: number) => {
    const [amount, value] = [amountOf(cell), stored[y]];
    if (typeof value === "number") return storedAmount(value, cell, amount);
    return amount && (valueOf(amount, "point") ?? valueOf(amount, "comma")) ? amount : undefined;
  };
  const amounts = await parsed(cells, numberIn, pace);
  if (!amounts || holdsCodes(column)) return [];
  const shared = sharedUnit(amounts);
  if (shared === undefined) return [];
  const unit = shared || unitInHeader(name);

  const readings: Reading[] = [];
  for (const convention of marksOf(amounts, stored)) {
    const values = amounts.map((amount, y) =>
      amount ? valueOf(amount, stored[y] === undefined ? convention : "point") : cells[y],
    );
    if (values.every((value) => value !== undefined))
      readings.push({ values: "number", ...(unit && { unit }), cells: values, convention });
    await pace();
  }
  return readings;
}

/** A sheet's own value, in the unit that it is shown in. */
function storedAmount(value: number, cell: string, shown: Amount | undefined): Amount | undefined {
  // A fraction, or an account's dash for zero, is a number. A telephone's format makes none.
  if (!shown && value !== 0 && !/^-?[\d ]+\/\d+$/.test(cell)) return;
  const { currency, measure } = shown ?? {};
  const figures = `${Number(Math.abs(measure === "%" ? value * 100 : value).toPrecision(15))}`;
  // A format may show 12,345 as "12k".
  const digits = shown?.figures.replace(/\D/g, "").length ?? 0;
  const keepsMeasure = digits >= `${Math.trunc(Math.abs(value))}`.length;
  return { isNegative: value < 0, figures, currency, measure: keepsMeasure ? measure : undefined };
}

function holdsCodes({ name, cells }: Written): boolean {
  const header = name.replaceAll("_", " ");
  const all = (pattern: RegExp) => cells.every((cell) => !/\d/.test(cell) || pattern.test(cell));
  return (
    cells.some((cell) => CODE.test(cell.normalize("NFKC"))) ||
    (VERSION_HEADER.test(header) && all(/^[\d.]+$/)) ||
    (CODE_HEADER.test(header) && all(/^[\d ]+$/)) ||
    (PHONE_HEADER.test(header) && all(/^\+?[\d ]{7,}$/))
  );
}

/** Empty if they have none, and undefined if they differ. */
function sharedUnit(amounts: (Amount | undefined)[]): string | undefined {
  const units = new Set<string>();
  for (const amount of amounts) {
    if (amount && (amount.figures !== "0" || unitOf(amount))) units.add(unitOf(amount));
  }
  const hasBare = units.delete("");
  const [unit = ""] = [...units].sort((a, b) => b.length - a.length);
  if (new Set([...units].map(unitKey)).size > 1) return;
  // Accounts put the currency on the first row alone. But 0.15 beside 15% may be either.
  return hasBare && unit && !currencyOf(unit) ? undefined : unit;
}

function unitInHeader(name: string): string | undefined {
  const word = /([^\s([\]),_]+)[)\]]?$/.exec(name.slice(-30))?.[1] ?? "";
  const isBracketed = name.endsWith(`(${word})`) || name.endsWith(`[${word}]`);
  const isCurrency = currencyOf(word) && (isBracketed || /\p{Sc}|USD|EUR|GBP|CHF/u.test(word));
  return isCurrency || word === "%" || (isBracketed && isMeasure(word)) ? word : undefined;
}

/** The decimal marks that are left once the column's habits are taken into account. */
function marksOf(amounts: (Amount | undefined)[], stored: Written["stored"]): DecimalMark[] {
  const typed = amounts.filter(
    (amount, y): amount is Amount => !!amount && stored[y] === undefined,
  );
  if (!typed.every(({ figures }) => /^\d{1,3}([.,]\d{3})?$/.test(figures) && !/^0./.test(figures)))
    return ["point", "comma"];
  const has = (pattern: RegExp) => typed.some(({ figures }) => pattern.test(figures));
  // Beside 850, 12.500 has no decimals: they would be on both, or have no zeros at their end.
  const isGrouped = has(/^\d{2,3}$/) && has(/[.,]\d\d0$/);
  if (has(/,/) && (isGrouped || typed.some(({ currency }) => /^[$£¥₹]$/.test(currency ?? ""))))
    return ["point"];
  return has(/\./) && isGrouped ? ["comma"] : ["point", "comma"];
}
