import { Element, Text } from "domhandler";
import { findAll, textContent } from "domutils";
import { countWords } from "../blocks";
import { childrenNamed } from "../markup";
import type { Pace } from "../pace";
import type { Numbering } from "./numbering";
import type { Styles } from "./styles";
import { at, isOn, valueAt } from "./xml";

/** Contracts often set whole clauses in a heading style. */
const LONGEST_HEADING_WORDS = 20;
const CODE_STYLE = /^(source ?code|code( ?block)?|html preformatted)$/;
const CONTENTS_STYLE = /^(toc ?(\d|heading)|table of figures)$/;

export const STYLE_MAP = [
  ...[1, 2, 3, 4, 5, 6].map((level) => `p.h${level} => h${level}:fresh`),
  "p.code => pre:separator('\\n')",
  "p.contents => !",
  "r.Strong => strong",
];

/**
 * Mammoth drops Word's numbers and does not follow style inheritance. So each paragraph gets its
 * number as text, and in place of its properties one of the roles that `STYLE_MAP` names.
 */
export async function prepare(
  body: Element,
  styles: Styles,
  numbering: Numbering,
  pace: Pace,
): Promise<void> {
  for (const paragraph of paragraphsOf(body)) {
    await pace();
    const text = textContent(findAll(({ name }) => name === "w:t", paragraph.children));
    const isDeleted = at(paragraph, "pPr", "rPr", "del") && !text;
    const label = isDeleted ? "" : numbering.next(paragraph);
    const role = roleOf(paragraph, text, styles);
    const run = new Element("w:r", {}, [new Element("w:t", {}, [new Text(`${label} `)])]);
    if (isBold(paragraph)) run.children.unshift(new Element("w:rPr", {}, [new Element("w:b", {})]));
    const properties = at(paragraph, "pPr");
    const content = paragraph.children.filter((child) => child !== properties);
    paragraph.children = [
      new Element("w:pPr", {}, role ? [new Element("w:pStyle", { "w:val": role })] : []),
      ...(label && text.trim() ? [run] : []),
      ...content,
    ];
  }
  // Word marks most header rows only through the table's look.
  for (const table of findAll(({ name }) => name === "w:tbl", body.children)) markHeader(table);
}

/** A text box is stored twice, and mammoth reads the copy that is meant for older programs. */
function paragraphsOf(body: Element): Element[] {
  for (const choice of findAll(({ name }) => name === "mc:Choice", body.children)) {
    choice.children = [];
  }
  return findAll(({ name }) => name === "w:p", body.children);
}

function roleOf(paragraph: Element, text: string, styles: Styles): string | undefined {
  const name = styles.name(paragraph);
  if (CONTENTS_STYLE.test(name)) return "contents";
  if (CODE_STYLE.test(name)) return "code";
  const level = name === "title" ? 1 : styles.headingLevel(paragraph);
  const words = countWords(text);
  const isSentence = words > LONGEST_HEADING_WORDS || (words > 5 && /[.;]\s*$/.test(text));
  return level && !isSentence ? `h${level}` : undefined;
}

/** A number before bold text is made bold, so that a line that is all bold remains so. */
function isBold(paragraph: Element): boolean {
  return isOn(at(paragraph, "r", "rPr", "b"));
}

function markHeader(table: Element): void {
  const [row] = childrenNamed(table, "w:tr");
  const fills = childrenNamed(table, "w:tr")
    .slice(0, 3)
    .map((r) => at(childrenNamed(r, "w:tc").at(-1), "tcPr", "shd")?.attribs["w:fill"] ?? "auto");
  const isShaded =
    !/^(auto|ffffff)$/i.test(fills[0] ?? "auto") && !fills.slice(1).includes(fills[0]!);
  const style = valueAt(table, "tblPr", "tblStyle") ?? "";
  const isStyled =
    /^(Grid|List|Plain)Table|^(Light|Medium)/.test(style) &&
    at(table, "tblPr", "tblLook")?.attribs["w:firstRow"] === "1";
  if (row && (isShaded || isStyled))
    row.children.unshift(new Element("w:trPr", {}, [new Element("w:tblHeader", {})]));
}
