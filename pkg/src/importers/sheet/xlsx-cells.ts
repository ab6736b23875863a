import type { Document, Element } from "domhandler";
import { textContent } from "domutils";
import type { SheetValue } from "../document";
import { scriptText, withScriptsSettled } from "../html/scripts";
import { isTrue, type Package, pathOf, type Relation } from "../office/package";
import { asShown } from "../office/symbols";
import { childAt, childrenNamed, element, firstNamed } from "../tree";
import { BUILT_IN_FORMATS, shownNumber, storedValue } from "./number";

interface Style {
  format?: string;
  font?: Element;
}

/** A cell's text, in runs where they have fonts of their own. */
type RichText = string | { text: string; font?: Element }[];

/** What the cells of a workbook show, given its strings and styles. */
export class Cells {
  private constructor(
    private readonly strings: RichText[],
    private readonly styles: Style[],
    private readonly from1904: boolean,
  ) {}

  static async of(workbook: Document, relations: Map<unknown, Relation>, file: Package) {
    const strings: RichText[] = [];
    const take = (it: Element) => it.name === "si" && strings.push(richText(it)) > 0;
    await file.optional(pathOf(relations, "sharedStrings"), { localNames: true, take });
    const styles = await file.optional(pathOf(relations, "styles"), { localNames: true });
    const from1904 = isTrue(firstNamed(workbook, "workbookPr")?.attribs.date1904);
    return new Cells(strings, stylesOf(childAt(styles, "styleSheet")), from1904);
  }

  isBold(cell: Element): boolean {
    return has(this.styleOf(cell).font, "b");
  }

  shown(cell: Element): string {
    const { format, font } = this.styleOf(cell);
    const value = this.valueOf(cell, format);
    if (typeof value === "string") return inFont(value, font);
    const runs = value.map((run) => {
      const text = inFont(run.text, run.font ?? font);
      const isLowered = childAt(run.font, "vertAlign")?.attribs.val === "subscript";
      return isLowered ? scriptText(element("sub"), text) : text;
    });
    return withScriptsSettled(runs.join(""));
  }

  stored(cell: Element): SheetValue | undefined {
    if ((cell.attribs.t ?? "n") !== "n") return;
    return storedValue(
      textContent(childAt(cell, "v") ?? []),
      this.styleOf(cell).format,
      this.from1904,
    );
  }

  private valueOf(cell: Element, format: string | undefined): RichText {
    const stored = textContent(childAt(cell, "v") ?? []);
    switch (cell.attribs.t ?? "n") {
      case "n":
        return shownNumber(stored, format, this.from1904);
      case "s":
        return (stored && this.strings[Number(stored)]) || "";
      case "inlineStr":
        return richText(childAt(cell, "is"));
      case "b":
        return stored && (isTrue(stored) ? "TRUE" : "FALSE");
      case "d":
        return stored.replace(/T00:00:00[.0]*Z?$/, "").replace("T", " ");
      default:
        return unescaped(stored);
    }
  }

  private styleOf({ attribs }: Element): Style {
    return this.styles[Number(attribs.s ?? 0)] ?? {};
  }
}

function stylesOf(sheet: Element | undefined): Style[] {
  const list = (name: string, item: string) => childrenNamed(childAt(sheet, name), item);
  const fonts = list("fonts", "font");
  const formats = new Map(
    list("numFmts", "numFmt").map(({ attribs }) => [attribs.numFmtId, attribs.formatCode]),
  );
  return list("cellXfs", "xf").map(({ attribs: { numFmtId = "", fontId } }) => ({
    format: formats.get(numFmtId) ?? BUILT_IN_FORMATS[numFmtId],
    font: fonts[Number(fontId)],
  }));
}

function richText(string: Element | undefined): RichText {
  const textIn = (parent: Element | undefined) =>
    unescaped(textContent(childAt(parent, "t") ?? []));
  const runs = childrenNamed(string, "r");
  if (runs.length === 0) return textIn(string);
  return [
    { text: textIn(string) },
    ...runs.map((run) => ({ text: textIn(run), font: childAt(run, "rPr") })),
  ];
}

function inFont(text: string, font: Element | undefined): string {
  if (!text || has(font, "strike")) return "";
  const name = (childAt(font, "rFont") ?? childAt(font, "name"))?.attribs.val;
  const isPower =
    childAt(font, "vertAlign")?.attribs.val === "superscript" && /^[-−]?\d|^[a-z] ?$/.test(text);
  return (isPower ? "^" : "") + asShown(text, name);
}

function has(font: Element | undefined, name: string): boolean {
  const toggle = childAt(font, name);
  return toggle !== undefined && isTrue(toggle.attribs.val ?? "1");
}

function unescaped(text: string): string {
  return text.replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(parseInt(code, 16)));
}
