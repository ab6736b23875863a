/** Turns the rows that an importer found into tables with typed columns, to be computed over. */
import type { Block, Column, ImportedDocument, Table, TableRecord } from "../document";
import type { Pace } from "../pace";
import { currencyOf, isMeasure, unitKey } from "./amounts";
import { type Reading, readingsOf, type Written } from "./column";
import { Conventions } from "./conventions";
import { gather, type Gathered } from "./gather";
import { countedOnce } from "./merged";
import { summaryRows } from "./totals";

const BLANK = /^(\p{Sc}? ?[-–—−]+|n\/a|n\.a\.?|#n\/a)$/iu;
/** Among words these may be meant: NA is Namibia. */
const NO_VALUE = /^(na|nan|null|none|\\N|\.{1,3}|…|\?)$/i;
/** Rows are padded to the widest. Past this growth, they are too ragged to be a table. */
const MOST_PADDING = 20;
/** A column that gives the unit of others, and the headers of those. */
const UNIT_COLUMNS = [
  {
    header: /^(currency|curr?\.?|ccy|währung|devise|moneda)( code)?$/i,
    of: /amount|price|total|cost|value|balance|fee|salary|paid|debit|credit|revenue|betrag|preis|montant/i,
    isUnit: currencyOf,
  },
  {
    header: /^(units?|uom|einheit)$/i,
    of: /^(qty|quantity|amount|value|result|menge)/i,
    isUnit: isMeasure,
  },
];

/** Appends the file's tables to `tables`, and gives its blocks with each `record` made a `row`. */
export async function withRows(
  { title, blocks }: ImportedDocument,
  tables: Table[],
  pace: Pace,
): Promise<Block[]> {
  if (!blocks.some(({ record }) => record)) return blocks;
  const found = gather(blocks, title).filter(isRegular);
  const conventions = new Conventions(blocks, found[0]?.records[0]!.head.delimiter);
  const read = async (table: Gathered) => {
    const columns = [];
    for (const written of columnsOf(table)) {
      const readings = await readingsOf(written, pace);
      conventions.learn(readings);
      columns.push({ written, readings, records: table.records });
      await pace();
    }
    return columns;
  };
  const drafts = [];
  for (const table of found) drafts.push({ table, columns: await read(table) });

  const rows = new Map<TableRecord, NonNullable<Block["row"]>>();
  for (const { table, columns: all } of drafts) {
    const choose = ({ written, readings, records }: (typeof all)[number]) =>
      countedOnce(conventions.choose(readings, written.cells), written, records);
    const summaries = summaryRows(
      table.records.map(({ cells }) => cells),
      all.map(choose),
    );
    const records = table.records.filter((_, y) => !summaries.has(y));
    if (records.length === 0) continue;
    // A total's label may have kept its column from being read as numbers or dates.
    const own = summaries.size > 0 ? await read({ ...table, records }) : all;
    const columns = withUnitColumns(
      own.map((it) => typed(it.written, choose(it), records)),
      records,
    ).filter(({ column, cells }) => column.name || cells.some(Boolean));
    for (const [y, record] of records.entries()) {
      rows.set(record, { table: tables.length, cells: columns.map(({ cells }) => cells[y]!) });
      if (y % 1000 === 0) await pace();
    }
    tables.push({ name: table.name, columns: columns.map(({ column }) => column) });
  }

  return blocks.map(({ record, ...block }, i) => {
    const row = record && rows.get(record);
    if (!row) return block;
    return { ...block, row: blocks[i - 1]?.record === record ? { ...row, cells: [] } : row };
  });
}

interface Typed {
  column: Column;
  cells: string[];
}

function widthOf({ headers, records }: Gathered): number {
  return records.reduce((widest, { cells }) => Math.max(widest, cells.length), headers.length);
}

function isRegular(table: Gathered): boolean {
  const { headers, records } = table;
  const present = records.reduce((sum, { cells }) => sum + cells.length, headers.length);
  return widthOf(table) * records.length <= present * MOST_PADDING;
}

function columnsOf(table: Gathered): Written[] {
  const { headers, records } = table;
  return Array.from({ length: widthOf(table) }, (_, x) => ({
    index: x,
    name: headers[x] ?? "",
    cells: records.map(({ cells, stored }) => {
      const cell = cells[x] ?? "";
      return stored?.[x] === undefined && (BLANK.test(cell) || NO_VALUE.test(cell)) ? "" : cell;
    }),
    stored: records[0]!.stored ? records.map(({ stored }) => stored?.[x]) : [],
  }));
}

function typed(
  { name, index }: Written,
  reading: Reading | undefined,
  records: TableRecord[],
): Typed {
  if (!reading) return asText(name, index, records);
  const { values, unit, cells } = reading;
  return { column: { name, values, ...(unit && { unit }) }, cells };
}

function asText(name: string, x: number, records: TableRecord[]): Typed {
  const cells = records.map(({ cells }) => (BLANK.test(cells[x] ?? "-") ? "" : cells[x]!));
  return { column: { name, values: "text" }, cells };
}

/** Amounts beside a column of currencies or units take its unit, or are text if it has several. */
function withUnitColumns(columns: Typed[], records: TableRecord[]): Typed[] {
  return UNIT_COLUMNS.reduce((columns, { header, of, isUnit }) => {
    const units = [
      ...new Set(columns.find(({ column }) => header.test(column.name))?.cells),
    ].filter(Boolean);
    if (!units.some(isUnit)) return columns;
    const isMixed = new Set(units.map(unitKey)).size > 1;
    return columns.map(({ column, cells }, x) => {
      if (column.values !== "number" || column.unit || !of.test(column.name))
        return { column, cells };
      return isMixed
        ? asText(column.name, x, records)
        : { column: { ...column, unit: units[0] }, cells };
    });
  }, columns);
}
