import { type Element, isTag } from "domhandler";
import { textContent } from "domutils";
import { equationText } from "../office/equation";
import { Flow, type Look } from "../office/flow";
import { PAGE_NUMBER } from "../office/letterhead";
import { asShown } from "../office/symbols";
import { type Row, tableOf } from "../office/table";
import { isLargePicture, type Omissions } from "../office/unread";
import { box } from "../ticks";
import { childAt, firstNamed } from "../tree";
import { Fields } from "./fields";
import type { Numbering } from "./numbering";
import type { Styles } from "./styles";
import { at, isOn, valueAt } from "./xml";

/** Properties, what was deleted or moved away, and the second copy of a text box. */
const PASSED_OVER = /Pr$|^(w:del|w:moveFrom|w:rt|mc:Fallback)$/;
const CHARACTERS: Record<string, string> = {
  "w:tab": "\t",
  "w:ptab": "\t",
  "w:br": "\n",
  "w:cr": "\n",
  "w:noBreakHyphen": "-",
};

/** What the body, its notes and its margins are read with. */
export interface Surroundings {
  styles: Styles;
  numbering: Numbering;
  /** By the name of the element that cites one, and its id. */
  notes: Map<string, Map<string | undefined, Element>>;
  /** What each chart and diagram shows. */
  graphics: Map<Element, Element[]>;
  omissions: Omissions;
}

interface Place {
  flow: Flow;
  paragraph?: Element;
  look: Look & { font?: string };
}

/** Walks Word's XML in reading order, and writes what a reader of the document sees. */
export class BodyReader {
  private readonly fields: Fields;

  constructor(
    private readonly file: Surroundings,
    inMargin = false,
  ) {
    this.fields = new Fields(inMargin);
  }

  write(element: Element, flow: Flow): void {
    this.visit(element, { flow, look: {} });
  }

  contentOf(parent: Element, outer?: Flow): Element[] {
    const flow = new Flow(outer);
    this.visitAll(parent, { flow, look: {} });
    return flow.finish();
  }

  private visitAll({ children }: Element, place: Place): void {
    for (const child of children) if (isTag(child)) this.visit(child, place);
  }

  private visit(element: Element, place: Place): void {
    const { name, attribs } = element;
    const { flow, look } = place;
    const { styles, notes, graphics, omissions } = this.file;
    if (PASSED_OVER.test(name)) return;
    if (name === "w:p") return this.writeParagraph(element, flow);
    if (name === "w:tbl") return flow.add([this.tableOf(element, flow)]);
    if (name === "w:r") {
      const own = { ...styles.lookOf(element, place.paragraph), isLink: look.isLink };
      return this.visitAll(element, { ...place, look: own });
    }
    if (name === "w:instrText") return this.fields.instruct(textContent(element));
    const text = this.textOf(element, look.font);
    if (text !== undefined) {
      const isShown = name === "w:fldChar" || !this.fields.hidesText;
      if (isShown) flow.write(text, { ...look, isLink: look.isLink || this.fields.isLink });
      return;
    }
    if (look.isVoid) return;

    const note = notes.get(name)?.get(attribs["w:id"]);
    if (note) {
      notes.get(name)!.delete(attribs["w:id"]);
      flow.note(new BodyReader(this.file).contentOf(note));
    } else if (name === "w:txbxContent") flow.anchor(this.contentOf(element, flow));
    else if (graphics.has(element)) flow.anchor(graphics.get(element)!);
    else if (name === "w:object" || name === "w:altChunk") omissions.add("embedded object");
    else {
      const isLarge = isLargePicture(childAt(element, "wp:extent")?.attribs);
      if (isLarge && firstNamed(element, "a:blip")) omissions.add("large picture");
      const isLink = look.isLink || (name === "w:hyperlink" && !attribs["r:id"]);
      this.visitAll(element, { ...place, look: { ...look, isLink } });
    }
  }

  /** The text of an element that is drawn within a line. */
  private textOf(element: Element, font: string | undefined): string | undefined {
    const { name, attribs } = element;
    if (name === "w:t") {
      const text = asShown(textContent(element).replaceAll("\n", " "), font);
      return (text === "☒" && checkBoxAround(element)) || text;
    }
    if (name === "w:fldChar") return this.fields.mark(element);
    if (name.startsWith("m:oMath")) return equationText(element);
    if (name === "w:fldSimple" && this.fields.isPage(attribs["w:instr"] ?? "")) return PAGE_NUMBER;
    if (name === "w:sym") {
      return asShown(String.fromCharCode(parseInt(attribs["w:char"] ?? "", 16)), attribs["w:font"]);
    }
    // The control knows its state; the symbol that draws it is the author's choice.
    const checkBox = name === "w:sdtContent" && checkBoxOf(element.parent as Element);
    if (checkBox && !firstNamed(element, "w:p")) return checkBox;
    return CHARACTERS[name];
  }

  private writeParagraph(paragraph: Element, flow: Flow): void {
    const { styles, numbering } = this.file;
    const mark = at(paragraph, "pPr", "rPr");
    const isGone = (at(mark, "del") ?? at(mark, "moveFrom")) && !at(paragraph, "r", "t");
    const label = isGone ? "" : numbering.next(paragraph);
    this.visitAll(paragraph, { flow, paragraph, look: {} });
    this.fields.endParagraph();
    flow.endParagraph({ ...styles.roleOf(paragraph), label });
  }

  private tableOf(table: Element, flow: Flow): Element {
    const rows = within(table, "w:tr").filter((row) => !at(row, "trPr", "del"));
    const looksHeaded = hasHeaderLook(table, rows);
    return tableOf(rows.map((row, i) => this.rowOf(row, flow, i === 0 && looksHeaded)));
  }

  private rowOf(row: Element, flow: Flow, looksHeaded: boolean): Row {
    const cells = within(row, "w:tc").map((cell) => ({
      content: this.contentOf(cell, flow),
      columns: Number(valueAt(cell, "tcPr", "gridSpan") ?? 1),
      continues: at(cell, "tcPr", "vMerge") && valueAt(cell, "tcPr", "vMerge") !== "restart",
    }));
    // A row may start part of the way across.
    const columns = Number(valueAt(row, "trPr", "gridBefore") ?? 0);
    return {
      cells: columns > 0 ? [{ content: [], columns }, ...cells] : cells,
      isHeader: looksHeaded || isOn(at(row, "trPr", "tblHeader")),
    };
  }
}

function checkBoxOf(control: Element): string | undefined {
  const checkBox = childAt(control, "w:sdtPr", "w14:checkbox");
  return checkBox && box(isOn(childAt(checkBox, "w14:checked")));
}

/** Of a control that holds a whole paragraph or cell. */
function checkBoxAround({ parent }: Element): string | undefined {
  if (!parent || !isTag(parent)) return undefined;
  return parent.name === "w:sdt" ? checkBoxOf(parent) : checkBoxAround(parent);
}

/** A table's rows or a row's cells, each of which may stand in a control. */
function within(parent: Element, name: string): Element[] {
  return parent.children.filter(isTag).flatMap((child) => {
    if (child.name === name) return [child];
    return /^w:(sdt|sdtContent|customXml|ins)$/.test(child.name) ? within(child, name) : [];
  });
}

/** Word marks most header rows only through the table's look. */
function hasHeaderLook(table: Element, rows: Element[]): boolean {
  const [first = "auto", ...others] = rows
    .slice(0, 3)
    .map((row) => at(within(row, "w:tc").at(-1), "tcPr", "shd")?.attribs["w:fill"] ?? "auto");
  const isShaded = !/^(auto|ffffff)$/i.test(first) && !others.includes(first);
  const isStyled =
    /^(Grid|List|Plain)Table|^(Light|Medium)/.test(valueAt(table, "tblPr", "tblStyle") ?? "") &&
    at(table, "tblPr", "tblLook")?.attribs["w:firstRow"] === "1";
  return isShaded || isStyled;
}
