import type { Element } from "domhandler";
import { element } from "../tree";

export interface Cell {
  content: Element[];
  columns?: number;
  rows?: number;
  /** It is the lower part of a merged cell. */
  continues?: boolean;
}

export interface Row {
  cells: Cell[];
  isHeader?: boolean;
}

export function tableOf(rows: Row[]): Element {
  const above = new Map<number, Element>();
  let inHeader = true;
  const rowOf = ({ cells, isHeader = false }: Row) => {
    inHeader &&= isHeader;
    let next = 0;
    const own = cells.flatMap(({ content, columns = 1, rows = 1, continues }) => {
      const column = next;
      next += columns;
      const merged = continues && above.get(column);
      if (merged) {
        merged.attribs.rowspan = `${Number(merged.attribs.rowspan ?? 1) + 1}`;
        return [];
      }
      const spans = { colspan: `${columns}`, ...(rows > 1 && { rowspan: `${rows}` }) };
      above.set(column, element(inHeader ? "th" : "td", content, spans));
      return [above.get(column)!];
    });
    return element("tr", own);
  };
  return element("table", rows.map(rowOf));
}

/** A chart's numbers, under the names of its series. Its title goes with each row. */
export function chartTable(title: string, series: string[], rows: string[][]): Element {
  const cellOf = (text: string) => ({ content: [element("span", [text])] });
  const header = ["Category", ...series.map((name) => name || "Value")];
  const band = { cells: [{ ...cellOf(title), columns: header.length }] };
  return tableOf([
    { cells: header.map(cellOf), isHeader: true },
    ...(title && !series.includes(title) ? [band] : []),
    ...rows.map((row) => ({ cells: row.map(cellOf) })),
  ]);
}
