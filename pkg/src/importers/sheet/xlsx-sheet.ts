import { type Document, type Element, isTag } from "domhandler";
import { textContent } from "domutils";
import { parseMarkup } from "../markup";
import { isTrue } from "../office/package";
import type { Omissions } from "../office/unread";
import type { Pace } from "../pace";
import { box } from "../ticks";
import { allNamed, childAt, childrenNamed } from "../tree";
import { COLUMNS, type Grid, type Range } from "./grid";
import type { Cells } from "./xlsx-cells";

interface Sheet {
  grid: Grid;
  cells: Cells;
  omissions: Omissions;
  /** The parts that define its tables. */
  tables: Document[];
}

/**
 * Reads a sheet into `grid` a row at a time, so that its XML is never all in memory as a tree.
 * Returns what is left of it.
 */
export async function readWorksheet(
  xml: string,
  { grid, cells, omissions, tables }: Sheet,
  pace: Pace,
): Promise<Element | undefined> {
  // A filter or a folded group is one view of the rows, which are still meant to be read.
  const filtered = await filteredRanges(xml, tables, pace);
  const isConcealed = ({ attribs }: Element) =>
    isTrue(attribs.hidden) && !Number(attribs.outlineLevel);
  const hiddenColumns = new Uint8Array(COLUMNS);
  const columnsLeftOut = new Set<number>();
  let y = -1;

  function readRow(row: Element): void {
    y = Number(row.attribs.r) - 1 || (row.attribs.r ? 0 : y + 1);
    if (isConcealed(row) && !filtered.some(({ top, bottom }) => y > top && y <= bottom)) {
      if (textContent(row).trim()) omissions.add("hidden row");
      return;
    }
    let x = -1;
    for (const cell of childrenNamed(row, "c")) {
      x = cell.attribs.r ? placeOf(cell.attribs.r).x : x + 1;
      const text = cells.shown(cell);
      if (!hiddenColumns[x]) grid.set(y, x, text, cells.isBold(cell), cells.stored(cell));
      else if (text) columnsLeftOut.add(x);
      const hasResult = cell.attribs.t === "str" || textContent(childAt(cell, "v") ?? []);
      if (childAt(cell, "f") && !hasResult) omissions.add("formula with no value");
    }
  }

  function take(element: Element): boolean {
    const { name, attribs } = element;
    if (name === "row" && (element.parent as Element).name === "sheetData") readRow(element);
    else if (name === "col" && isConcealed(element)) {
      hiddenColumns.fill(1, Number(attribs.min) - 1, Number(attribs.max));
    } else if (name === "mergeCell") {
      grid.merge(rangeOf(element));
    } else return false;
    return true;
  }

  const rest = await parseMarkup(xml, pace, { xmlMode: true, localNames: true, take });
  columnsLeftOut.forEach(() => omissions.add("hidden column"));
  return childAt(rest, "worksheet");
}

/** Where a filter has a condition. Its arrows alone hide nothing. */
async function filteredRanges(xml: string, tables: Document[], pace: Pace): Promise<Range[]> {
  // The sheet's own filter comes after the rows that it hides.
  const tail = xml.slice(xml.lastIndexOf("sheetData>"));
  const take = ({ name }: Element) => name === "mergeCell";
  const own = await parseMarkup(tail, pace, { xmlMode: true, localNames: true, take });
  return [own, ...tables.map((part) => childAt(part, "table"))]
    .flatMap((parent) => childrenNamed(parent, "autoFilter"))
    .filter((it) => childrenNamed(it, "filterColumn").some(({ children }) => children.some(isTag)))
    .map(rangeOf);
}

function rangeOf({ attribs }: Element): Range {
  const [from, to = from] = (attribs.ref ?? "").split(":").map(placeOf);
  return { top: from!.y, left: from!.x, bottom: to!.y, right: to!.x };
}

/** A form's check boxes float over the sheet. Each goes into the cell at its middle. */
export function readCheckBoxes(drawing: Document, grid: Grid): void {
  for (const control of allNamed(drawing, "x:ClientData")) {
    if (!/^(Checkbox|Radio)$/.test(control.attribs.ObjectType ?? "")) continue;
    const field = (name: string) => textContent(childAt(control, name) ?? []).trim();
    const [x = 0, , top = 0, , , , bottom = top] = field("x:Anchor").split(",").map(Number);
    const y = Math.floor((top + bottom) / 2);
    const label = textContent(childAt(control.parent ?? undefined, "v:textbox") ?? []);
    grid.set(y, x, `${grid.get(y, x)} ${box(field("x:Checked") === "1")} ${label}`);
  }
}

/** From a name such as `AB12`, counting from 0. */
function placeOf(name: string): { x: number; y: number } {
  const [, letters = "A", digits = "1"] = /([A-Z]{1,3})\$?(\d{1,7})/i.exec(name) ?? [];
  const x = [...letters].reduce((sum, letter) => sum * 26 + parseInt(letter, 36) - 9, 0);
  return { x: x - 1, y: Number(digits) - 1 };
}
