/** What a sheet prints at the top and the foot of its pages. */
import { type Document, type Element, isTag, Text } from "domhandler";
import { textContent } from "domutils";
import { paragraph } from "../blocks";
import type { Block } from "../document";
import { PAGE_NUMBER, withLetterhead } from "../office/letterhead";
import { isTrue } from "../office/package";
import { allNamed, childAt, childrenNamed } from "../tree";

/** A font, a size, a colour, or a letter for a place, a switch or a field. */
const CODE = /&("[^"]*"|\d+|K[\da-f+-]{6}|[^])/gi;
const EXCEL_FIELD = /^[PNDTFZA]$/;
const OPEN_FIELDS = "page-number page-count sheet-name date time title file-name"
  .split(" ")
  .map((name) => `text:${name}`);

export function excelMargins(worksheet: Element | undefined): Block[] {
  const margins = childAt(worksheet, "headerFooter");
  const { differentFirst, differentOddEven } = margins?.attribs ?? {};
  const pages = [isTrue(differentFirst) && "first", "odd", isTrue(differentOddEven) && "even"];
  const names = pages.flatMap((page) => (page ? [`${page}Header`, `${page}Footer`] : []));
  return blocksOf(childrenNamed(margins, ...names).flatMap((it) => linesOf(textContent(it))));
}

function linesOf(coded: string): string[] {
  let [text, isStruck] = ["", false];
  coded.split(CODE).forEach((piece, i) => {
    if (i % 2 === 0 || piece === "&") text += isStruck ? "" : piece;
    else if (piece === "S") isStruck = !isStruck;
    else if (/^[LCR]$/.test(piece)) [text, isStruck] = [`${text}\n`, false];
    else if (EXCEL_FIELD.test(piece)) text += PAGE_NUMBER;
  });
  return text.split("\n");
}

/** `lineOf` reads a paragraph of the page style of this name. */
export function openMargins(
  common: Document,
  name: string | undefined,
  lineOf: (paragraph: Element) => string,
): Block[] {
  const master = allNamed(common, "style:master-page").find(
    ({ attribs }) => attribs["style:name"] === name,
  );
  for (const field of allNamed(master, ...OPEN_FIELDS)) {
    Object.assign(field, { name: "text:span", children: [new Text(PAGE_NUMBER)] });
  }
  const shown = master?.children
    .filter(isTag)
    .filter((it) => it.attribs["style:display"] !== "false");
  return blocksOf(shown?.flatMap((margin) => allNamed(margin, "text:p").map(lineOf)) ?? []);
}

/** A lone word beside a field, such as "Printed" or "Página", only labels it. */
function blocksOf(lines: string[]): Block[] {
  const saysMore = (line: string) =>
    !line.includes(PAGE_NUMBER) || /\d/.test(line) || (line.match(/\p{L}{3,}/gu)?.length ?? 0) > 1;
  return withLetterhead([], lines.filter(saysMore).map(paragraph));
}
