import { type Element, isTag, type ParentNode } from "domhandler";
import { findOne } from "domutils";
import { countWords, paragraph, tidy } from "../blocks";
import type { Block } from "../document";
import { isLabelled, labelledBlocks } from "../labels";
import { blocksByRow, filled, isAmount } from "../table";
import { allNamed, childrenNamed, firstNamed } from "../tree";
import { measure } from "./measure";
import { withScriptsSettled } from "./scripts";
import { lineOf, rawText } from "./text";

/** Spans are copied out, so these keep a small table from growing into a huge one. */
const MAX_SPANNED_COLUMNS = 50;
const MAX_REPEATED_LENGTH = 300;
const LONGEST_GROUP_WORDS = 8;

interface Row {
  cells: string[];
  /** Which of them only repeat a merged cell from the row above. */
  repeated: boolean[];
  isHeader: boolean;
  /** The name in a cell across the table, of the rows under it. */
  group?: string;
  isBand: boolean;
  anchor?: string;
}

/** Whether a table only arranges a page, so that its cells are to be read as running text. */
export function isLayout(table: Element): boolean {
  if (table.attribs.role === "presentation") return true;
  const rows = rowsOf(table).map(cellsOf);
  if (rows.every((cells) => cells.length < 2)) return true;
  // Mail templates arrange their columns with `th` too, but put no records under it.
  const isHeader = (cell: Element) => cell.name === "th" && !firstNamed(cell, "table");
  if (rows.length > 1 && rows[0]!.every(isHeader)) return false;
  const { length, linked } = measure(table);
  if (linked === length) return true;
  const isStructure = (inner: Element) =>
    inner.name === "table"
      ? measure(inner).length > MAX_REPEATED_LENGTH || rowsOf(inner).some(isWide)
      : /^(pre|h[1-3])$/.test(inner.name);
  // Templates set a table's header in a heading's style.
  const isHeaded = rows.length > 1 && rows[0]!.length > 1 && rows[0]!.every(isMarked);
  return findOne(isStructure, isHeaded ? rows.slice(1).flat() : table.children) !== null;
}

export function htmlTableBlocks(table: Element): Block[] {
  const elements = rowsOf(table);
  const rows = describe(elements);
  // The cells of a form span as its layout needs, so they pair up in order and not by column.
  const inOrder = () => elements.map((row) => cellsOf(row).map(cellText));
  const spans = (name: string) =>
    elements.some((row) => cellsOf(row).some(({ attribs }) => span(attribs[name]) > 1));
  const isForm =
    !spans("rowspan") &&
    (marksLabels(elements) ||
      (spans("colspan") && isLabelled(inOrder().filter((row) => row.length > 1))));
  const blocks = isForm ? labelledBlocks(inOrder()) : partsOf(rows).flatMap(partBlocks);
  const records = rows.flatMap(({ anchor }, y) =>
    blocks[y]!.map((it) => (anchor ? { ...it, anchor } : it)),
  );
  const caption = childrenNamed(table, "caption").map(lineOf).join(" ");
  for (const { record } of records) if (record && caption) record.head.name = caption;
  return [...records, ...unusedHeaders(rows, blocks)];
}

/** A header over an empty column is in no record, yet it tells what a form asks for. */
function unusedHeaders(rows: Row[], blocks: Block[][]): Block[] {
  const headers = new Set(
    rows.flatMap(({ cells, isBand }, y) => (isBand || blocks[y]!.length > 0 ? [] : filled(cells))),
  );
  const text = blocks.flatMap((own) => own.map((block) => block.text)).join("\n");
  const isUsed = (header: string) =>
    !/[\p{L}\p{N}]/u.test(header) ||
    text.includes(header.slice(0, MAX_REPEATED_LENGTH).replace(/^[([]| ?[:)\]]$/g, ""));
  const unused = [...headers].filter((header) => !isUsed(header));
  return unused.length > 0 ? [paragraph(`Left empty: ${unused.join("; ")}`)] : [];
}

/** A page that keeps a header in view while its rows scroll has it in a table of its own. */
export function joinSplitTables(root: ParentNode): void {
  const tables = allNamed(root, "table");
  tables.forEach((head, i) => {
    const [headers, body] = [rowsOf(head), tables[i + 1]];
    const isHeader = (row: Element) => cellsOf(row).every(({ name }) => name === "th");
    if (!body || !headers.some(isWide) || !headers.every(isHeader) || firstNamed(head, "table"))
      return;

    const [first] = rowsOf(body);
    if (!first || isHeader(first) || cellsOf(first).length !== cellsOf(headers.at(-1)!).length)
      return;
    body.children.unshift(...head.children.splice(0));
  });
}

/** In the order shown, which puts the foot last. */
export function rowsOf(table: Element): Element[] {
  const within = (parent: Element): Element[] =>
    parent.children.filter(isTag).flatMap((child) => {
      if (child.name === "table" || child.name === "caption") return [];
      return cellsOf(child).length > 0 || child.name === "tr" ? [child] : within(child);
    });
  const isFoot = (row: Element) => Number((row.parent as Element).name === "tfoot");
  return within(table).sort((a, b) => isFoot(a) - isFoot(b));
}

function cellsOf(row: Element): Element[] {
  return childrenNamed(row, "th", "td");
}

function isWide(row: Element): boolean {
  return cellsOf(row).length > 1;
}

function isMarked(cell: Element): boolean {
  if (cell.name === "th") return true;
  return [
    ["b", "strong"],
    ["h1", "h2", "h3", "h4", "h5", "h6"],
  ].some(
    (names) =>
      allNamed(cell, ...names)
        .map(lineOf)
        .join(" ").length >= lineOf(cell).length,
  );
}

/** Whether each row is a marked label and a plain value, once or several times. */
function marksLabels(rows: Element[]): boolean {
  const isPairs = (cells: Element[]) =>
    cells.length % 2 === 0 &&
    cells.every((cell, x) => (lineOf(cell) ? isMarked(cell) === (x % 2 === 0) : x > 0));

  const wide = rows.filter(isWide);
  return wide.every((row) => !isInHead(row) && isPairs(cellsOf(row)));
}

function isInHead(row: Element): boolean {
  return row.name === "thead" || (row.parent as Element).name === "thead";
}

function headerCountOf(rows: Element[]): number {
  // A table that is bold throughout says nothing about its header.
  const marked = rows.findIndex((row) => !isInHead(row) && !cellsOf(row).every(isMarked));
  const [top = [], next = []] = rows.slice(0, 2).map(cellsOf);
  const spansDown = top.some(({ attribs }) => attribs.rowspan === "2");
  const isStacked =
    rows.length > 2 &&
    top.some(({ attribs }, x) => x > 0 && span(attribs.colspan) > 1) &&
    (spansDown || lineOf(top[0]!) === "") &&
    !next.some((cell) => isAmount(lineOf(cell)));
  return Math.max(marked, isStacked ? 2 : 0);
}

function describe(elements: Element[]): Row[] {
  const firstRecord = headerCountOf(elements);
  const { grid, repeated } = gridOf(elements, firstRecord);
  const width = grid.reduce((widest, cells) => Math.max(widest, cells.length), 0);
  const start = grid.findIndex((cells) => filled(cells).length > 1);
  let group: string | undefined;
  return elements.map((row, y) => {
    const [cells, own] = [grid[y]!, cellsOf(row)];
    const isBand = y > start && own.length === 1 && span(own[0]!.attribs.colspan) >= width;
    // Further down, a bold row may be a total or a record that stands out.
    const opensPart = firstRecord > 0 && own.length > 1 && own.every(({ name }) => name === "th");
    const heads = y < firstRecord || (opensPart && !cells.some((cell) => isAmount(cell)));
    if (isBand) group = countWords(cells[0]!) <= LONGEST_GROUP_WORDS ? cells[0] : undefined;
    if (heads || (row.parent as Element).name === "tfoot") group = isBand ? group : undefined;
    return {
      cells,
      repeated: repeated[y]!,
      isHeader: heads && !isBand,
      isBand,
      group,
      anchor: row.attribs.id,
    };
  });
}

/** A header after records opens another table. */
function partsOf(rows: Row[]): Row[][] {
  const parts: Row[][] = [[]];
  rows.forEach((row, y) => {
    if (row.isHeader && y > 0 && !rows[y - 1]!.isHeader) parts.push([]);
    parts.at(-1)!.push(row);
  });
  return parts;
}

function partBlocks(rows: Row[]): Block[][] {
  const records = rows.filter(({ isBand }) => !isBand);
  const headers = records.findIndex(({ isHeader }) => !isHeader);
  const blocks = blocksByRow(
    records.map(({ cells }) => cells),
    Math.max(headers, 0),
    records.map(({ repeated }) => repeated),
  );
  let next = 0;
  return rows.map(({ cells, isBand, group }, y) => {
    const isCarried = group && rows[y + 1]?.isBand === false;
    if (isBand) return isCarried ? [] : filled(cells).map(paragraph);
    const own = blocks[next++]!;
    if (!group) return own;
    if (own.length === 0 && rows[y - 1]?.isBand) return [paragraph(group)];
    return own.map((block) => ({ ...block, text: `${group.replace(/:$/, "")}; ${block.text}` }));
  });
}

/** A cell is repeated in each row that it spans, and in each column unless it names its row. */
function gridOf(rows: Element[], headerCount: number) {
  const grid = rows.map((): string[] => []);
  const repeated = rows.map((): boolean[] => []);
  const hasHeader = headerCount > 0;
  rows.forEach((row, y) => {
    const cells = cellsOf(row);
    let x = 0;
    for (const cell of cells) {
      while (grid[y]![x] !== undefined) x++;
      const text = cellText(cell);
      const spreads = hasHeader && (y < headerCount ? cells.length > 1 : x > 0);
      const spans = x < MAX_SPANNED_COLUMNS;
      const width = spans ? Math.min(span(cell.attribs.colspan), MAX_SPANNED_COLUMNS - x) : 1;
      const height = !spans
        ? 1
        : cell.attribs.rowspan === "0"
          ? Infinity
          : span(cell.attribs.rowspan);
      const copy = text.length <= MAX_REPEATED_LENGTH ? text : "";
      for (const spanned of grid.slice(y, y + height)) {
        for (let i = 0; i < width; i++) spanned[x + i] = i === 0 || spreads ? copy : "";
      }
      for (const below of repeated.slice(y + 1, y + height)) {
        for (let i = 0; i < width; i++) below[x + i] = true;
      }
      grid[y]![x] = text;
    }
  });
  return { grid: grid.map((row) => Array.from(row, (cell) => cell ?? "")), repeated };
}

/** A tick or a cross is often an image, whose `alt` is the cell's value. */
function cellText(cell: Element): string {
  const line = lineOf(cell);
  // 3 over 250 is not 3 250.
  if (/^\p{Sc}?\d+( \d+)+$/u.test(line))
    return withScriptsSettled(rawText(cell)).split("\n").map(tidy).filter(Boolean).join(", ");
  return line || (firstNamed(cell, "img")?.attribs.alt?.trim() ?? "");
}

function span(attribute: string | undefined): number {
  return Math.max(parseInt(attribute ?? "") || 1, 1);
}
