import { type Document, type Element, isTag } from "domhandler";
import type { ImportedDocument, SourceFile, SheetValue, Unread } from "../document";
import { BodyReader, count } from "../odf/body";
import { Embedded } from "../odf/embedded";
import { openDocument } from "../odf/open";
import { Styles } from "../odf/styles";
import { blocksOf, lineOfNodes } from "../office/flow";
import { hidden, Omissions } from "../office/unread";
import { type Pace, silently } from "../pace";
import { allNamed, childAt, childrenNamed, element } from "../tree";
import { type Sheet, workbookBlocks } from "./blocks";
import { COLUMNS, Grid, Tally } from "./grid";
import { openMargins } from "./margins";

export async function read({ bytes }: SourceFile, pace: Pace): Promise<ImportedDocument> {
  const file = await openDocument(bytes, silently(pace));
  const common = await file.optional("styles.xml");
  const tally = new Tally();
  const done: SheetReader[] = [];
  let styles = new Styles(common);
  let sheet: SheetReader | undefined;

  // A row at a time, so that a large sheet is never all in memory as a tree.
  function take(part: Element): boolean {
    if (part.name === "office:automatic-styles")
      styles = new Styles(common, part.parent as Document);
    if (!/^table:table(-row|-column)?$/.test(part.name)) return false;
    sheet ??= new SheetReader(styles, tally);
    if (part.name === "table:table-row") sheet.readRow(part);
    else if (part.name === "table:table-column") sheet.readColumn(part);
    else {
      done.push(sheet.finish(part));
      sheet = undefined;
    }
    return true;
  }
  await file.part("content.xml", { take });

  const margin = new BodyReader({
    styles: new Styles(common),
    embedded: new Embedded(),
    omissions: new Omissions(),
  });
  const lineInMargin = (line: Element) => lineOfNodes(margin.contentOf(element("div", [line])));
  const sheets: Sheet[] = [];
  const unread: Unread[] = [];
  for (const [i, { name, isHidden, pageStyle, grid, drawings, omissions }] of done.entries()) {
    unread.push(...(isHidden ? [hidden(`sheet "${name}"`)] : omissions.unread(`sheet "${name}"`)));
    if (!isHidden) {
      const margins = openMargins(common, pageStyle, lineInMargin);
      const remarks = [...(await blocksOf(drawings, file.pace)), ...margins];
      sheets.push({ name, rows: grid.rows(), remarks });
    }
    await pace(i + 1, done.length);
  }
  return { title: await file.title(), blocks: await workbookBlocks(sheets, file.pace), unread };
}

class SheetReader {
  name = "";
  isHidden = false;
  pageStyle?: string;
  readonly grid: Grid;
  readonly drawings: Element[] = [];
  readonly omissions = new Omissions();
  private readonly body: BodyReader;
  private readonly columns: Element[] = [];
  private readonly columnsLeftOut = new Set<number>();
  private y = 0;

  constructor(
    private readonly styles: Styles,
    private readonly tally: Tally,
  ) {
    this.grid = new Grid(tally);
    this.body = new BodyReader({ styles, embedded: new Embedded(), omissions: this.omissions });
  }

  readColumn(column: Element): void {
    const end = Math.min(this.columns.length + count(column, "columns-repeated"), COLUMNS);
    while (this.columns.length < end) this.columns.push(column);
  }

  readRow(row: Element): void {
    const [top, height] = [this.y, count(row, "rows-repeated")];
    this.y += height;
    if (isConcealed(row)) {
      if (allNamed(row, "text:p").length > 0) this.omissions.add("hidden row");
      return;
    }
    let x = 0;
    for (const cell of row.children.filter(isTag)) {
      const [left, width] = [x, count(cell, "columns-repeated")];
      x += width;
      if (cell.name === "table:table-cell") this.readCell(cell, top, left, height, width);
    }
  }

  finish(table: Element): this {
    const style = table.attribs["table:style-name"];
    const display = this.styles.property("table", style, "table", "table:display");
    this.pageStyle = this.styles.attribute("table", style, "style:master-page-name") ?? "Default";
    this.name = table.attribs["table:name"] ?? "";
    this.isHidden = display === "false";
    this.readDrawings(childAt(table, "table:shapes"));
    this.columnsLeftOut.forEach(() => this.omissions.add("hidden column"));
    return this;
  }

  private readCell(cell: Element, top: number, left: number, height: number, width: number): void {
    const { attribs } = cell;
    const style =
      attribs["table:style-name"] ?? this.columns[left]?.attribs["table:default-cell-style-name"];
    const look = this.styles.look("table-cell", style, {});
    const paragraphs = childrenNamed(cell, "text:p");
    const stored =
      attribs["office:date-value"] ?? attribs["office:value"] ?? attribs["office:string-value"];
    const shown = lineOfNodes(this.body.contentOf(element("div", paragraphs), look));
    // Some programs store a value without its text, and a narrow column shows only hashes.
    const text = paragraphs.length === 0 || /^#+$/.test(shown) ? (stored ?? shown) : shown;
    this.readDrawings(cell);
    if (attribs["table:formula"] && paragraphs.length === 0 && stored === undefined) {
      this.omissions.add("formula with no value");
    }
    if (!text.trim()) return;
    this.tally.expect(width * height);
    for (let x = left; x < Math.min(left + width, COLUMNS); x++) {
      if (isConcealed(this.columns[x])) this.columnsLeftOut.add(x);
      else
        for (let y = top; y < top + height; y++)
          this.grid.set(y, x, text, look.isBold, storedIn(cell));
    }
    const [rows, columns] = [count(cell, "rows-spanned"), count(cell, "columns-spanned")];
    if (rows * columns > 1)
      this.grid.merge({ top, left, bottom: top + rows - 1, right: left + columns - 1 });
  }

  /** A chart draws cells that are read where they stand. */
  private readDrawings(parent: Element | undefined): void {
    const isText = (it: Element) => it.name.startsWith("draw:") && !childAt(it, "draw:object");
    const shapes = parent?.children.filter(isTag).filter(isText) ?? [];
    if (shapes.length > 0) this.drawings.push(...this.body.contentOf(element("div", shapes)));
  }
}

function storedIn({ attribs }: Element): SheetValue | undefined {
  const isNumber = /^(float|percentage|currency)$/.test(attribs["office:value-type"] ?? "");
  const value = Number(attribs["office:value"]);
  if (isNumber && Number.isFinite(value)) return value;
  return attribs["office:date-value"]?.replace(/T00:00:00$/, "");
}

/** A filter or a folded group is one view of the rows, which are still meant to be read. */
function isConcealed(line: Element | undefined): boolean {
  const isGrouped = (line?.parent as Element | null)?.name.endsWith("-group");
  return line?.attribs["table:visibility"] === "collapse" && !isGrouped;
}
