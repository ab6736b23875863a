import { type ChildNode, type Element, isTag, isText } from "domhandler";
import { textContent } from "domutils";
import { Flow } from "../office/flow";
import { PAGE_NUMBER } from "../office/letterhead";
import { asShown } from "../office/symbols";
import { type Row, tableOf } from "../office/table";
import { isLargePicture, type Omissions } from "../office/unread";
import { box } from "../ticks";
import { childAt, childrenNamed } from "../tree";
import type { Embedded } from "./embedded";
import { Counter, Lists } from "./numbering";
import type { Styled, Styles } from "./styles";

/** Deleted text, comments, indexes, descriptions of pictures, and what is stored but not drawn. */
const PASSED_OVER = new RegExp(
  `^(text:(tracked-changes|table-of-content|[\\w-]+-index|note-citation|number|ruby-text|hidden-text|script|[\\w-]+-decls)|office:(annotation|forms|binary-data)|svg:(title|desc)|presentation:notes)$`,
);
const CHARACTERS: Record<string, string> = {
  "text:s": " ",
  "text:tab": "\t",
  "text:line-break": "\n",
};
const EMU_PER_UNIT: Record<string, number> = { cm: 360_000, mm: 36_000, in: 914_400, pt: 12_700 };
/** A table's cell that says it repeats further than this is padding. */
const MOST_REPEATS = 50;

export interface Surroundings {
  styles: Styles;
  embedded: Embedded;
  omissions: Omissions;
  inMargin?: boolean;
}

interface Place {
  flow: Flow;
  look: Styled;
  /** The list that it is in. Its label is used up by the item's first paragraph. */
  item?: { style?: Element; counter: Counter; depth: number; label: string };
  inParagraph?: boolean;
}

/** Walks OpenDocument's XML in reading order, and writes what a reader of the document sees. */
export class BodyReader {
  private readonly lists = new Lists();
  private readonly headings = new Counter();

  constructor(private readonly file: Surroundings) {}

  write(node: ChildNode, flow: Flow): void {
    this.visit(node, { flow, look: {} });
  }

  contentOf(parent: Element | undefined, look: Styled = {}, outer?: Flow): Element[] {
    const flow = new Flow(outer);
    if (parent) this.visitAll(parent, { flow, look });
    return flow.finish();
  }

  private visitAll({ children }: Element, place: Place): void {
    for (const child of children) this.visit(child, place);
  }

  private visit(node: ChildNode, place: Place): void {
    const { flow, look } = place;
    if (isText(node) && place.inParagraph) {
      flow.write(asShown(node.data.replace(/\s+/g, " "), look.font), look);
    }
    if (!isTag(node) || PASSED_OVER.test(node.name)) return;
    const { name, attribs } = node;
    const text = this.textOf(node);
    if (text !== undefined) return flow.write(text, look);
    if (attribs["text:display"] === "none" && name === "text:section") return;

    if (name === "text:p" || name === "text:h") this.writeParagraph(node, place);
    else if (name === "text:list") this.writeList(node, place);
    else if (name === "table:table") flow.add([tableOf(this.rowsOf(node, flow, false))]);
    else if (name === "text:span") {
      const own = this.file.styles.look("text", attribs["text:style-name"], look);
      this.visitAll(node, { ...place, look: own });
    } else if (name === "text:note-body") {
      if (!look.isVoid) flow.note(this.contentOf(node));
    } else if (name.startsWith("draw:") && name !== "draw:a") this.writeDrawing(node, flow);
    else {
      const isLink = look.isLink || (name === "text:a" && attribs["xlink:href"]?.startsWith("#"));
      this.visitAll(node, { ...place, look: { ...look, isLink } });
    }
  }

  /** The text of an element that is drawn within a line. */
  private textOf(element: Element): string | undefined {
    const { name, attribs } = element;
    if (/^text:page-(number|count)$/.test(name)) {
      return this.file.inMargin ? PAGE_NUMBER : textContent(element);
    }
    if (name === "text:placeholder" || attribs["loext:showing-place-holder"] === "true") return "";
    if (name === "draw:control") return this.file.embedded.controlText(attribs["draw:control"]);
    if (attribs["field:type"]?.endsWith("FORMCHECKBOX")) {
      const isChecked = ({ attribs }: Element) =>
        attribs["field:name"] === "Checkbox_Checked" && attribs["field:value"] === "true";
      return box(childrenNamed(element, "field:param").some(isChecked));
    }
    return CHARACTERS[name];
  }

  private writeParagraph(paragraph: Element, { flow, look, item }: Place): void {
    const { styles } = this.file;
    const { attribs } = paragraph;
    const id = attribs["text:style-name"];
    const style = styles.name(id);
    const level =
      paragraph.name === "text:h" ? Number(attribs["text:outline-level"] ?? 1) : undefined;
    const own = styles.look("paragraph", id, look);
    // A caption is bold, and heads nothing.
    if (style === "caption") own.isBold = false;
    this.visitAll(paragraph, { flow, look: own, inParagraph: true });

    let label = item?.label;
    const isListed = styles.attribute("paragraph", id, "style:list-style-name") !== "";
    if (item) item.label = "";
    else if (level && isListed && attribs["text:is-list-header"] !== "true") {
      label = this.headings.next(styles.numbering(), level, attribs["text:start-value"]);
    }
    flow.endParagraph({ style, level, label });
  }

  private writeList(list: Element, place: Place): void {
    const { styles } = this.file;
    const name = list.attribs["text:style-name"];
    const { item: outer } = place;
    const style = outer?.style ?? styles.numbering(name) ?? styles.numbering();
    const counter = outer?.counter ?? this.lists.counterOf(list, name);
    const depth = (outer?.depth ?? 0) + 1;
    for (const item of childrenNamed(list, "text:list-item", "text:list-header")) {
      // An item that only holds a deeper list has no number.
      const opening = item.children
        .filter(isTag)
        .find(({ name }) => /^text:(p|h|list)$/.test(name));
      const counts = item.name === "text:list-item" && opening?.name !== "text:list";
      const label = counts ? counter.next(style, depth, item.attribs["text:start-value"]) : "";
      this.visitAll(item, { ...place, item: { style, counter, depth, label } });
    }
  }

  private writeDrawing(drawing: Element, flow: Flow): void {
    const { embedded, omissions } = this.file;
    const object = childAt(drawing, "draw:object") ?? childAt(drawing, "draw:object-ole");
    const content = object && embedded.contentOf(object);
    if (typeof content === "string") flow.write(content);
    else if (content) flow.anchor(content);
    else if (object) omissions.add("embedded object");
    else {
      const size = {
        cx: emuOf(drawing.attribs["svg:width"]),
        cy: emuOf(drawing.attribs["svg:height"]),
      };
      const isPicture = childAt(drawing, "draw:image") && !childAt(drawing, "table:table");
      if (isPicture && isLargePicture(size)) omissions.add("large picture");
      flow.anchor(this.contentOf(drawing, {}, flow));
    }
  }

  private rowsOf(parent: Element, flow: Flow, inHeader: boolean): Row[] {
    const usesHeader = parent.attribs["table:use-first-row-styles"] === "true";
    const parts = parent.children.filter(isTag).filter(({ name }) => /^table:.*row/.test(name));
    return parts.flatMap((row, i) => {
      if (row.name !== "table:table-row")
        return this.rowsOf(row, flow, row.name.includes("header"));
      const cells = childrenNamed(row, "table:table-cell").flatMap((cell) => {
        const content = this.contentOf(cell, {}, flow);
        const one = {
          content,
          columns: count(cell, "columns-spanned"),
          rows: count(cell, "rows-spanned"),
        };
        return Array.from(
          { length: Math.min(count(cell, "columns-repeated"), MOST_REPEATS) },
          () => one,
        );
      });
      return [{ cells, isHeader: inHeader || (usesHeader && i === 0) }];
    });
  }
}

/** How often a cell, a row or a column repeats, or how far it spans. */
export function count({ attribs }: Element, name: string): number {
  return Math.max(Number(attribs[`table:number-${name}`]) || 1, 1);
}

function emuOf(length = ""): string {
  return String(parseFloat(length) * (EMU_PER_UNIT[length.slice(-2)] ?? 0));
}
