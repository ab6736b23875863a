import { type Document, type Element, isTag, isText, type ParentNode } from "domhandler";
import { findAll, findOne } from "domutils";
import { countWords } from "../blocks";
import { isContentsEntry } from "../contents";
import { allNamed, childrenNamed, element, firstNamed } from "../tree";
import type { Hiding } from "./hidden";
import { isPageLink, measure } from "./measure";
import { rowsOf } from "./table";
import { lineOf } from "./text";

const NEVER_CONTENT = new Set(
  `script style noscript template title nav svg canvas iframe object audio video datalist
  dialog rt rp annotation`.split(/\s+/),
);
const CLUTTER_ROLE =
  /\b(navigation|banner|contentinfo|search|menu|menubar|dialog|toc|pagebreak|noteref|backlink)\b/;
const CLUTTER_NAME =
  /^(nav|navbar|navigation|navbox|menu|sidebar|breadcrumbs?|toc|footer|site-(header|footer)|cookie-(banner|notice|consent)|skip-link|sr-only|visually-hidden|headerlink|mw-editsection|pagenum|linenos?)$/i;
/** Such as "Open the menu". */
const LONGEST_LABEL_WORDS = 3;

/** The part of a page that is its content, with scripts, navigation and hidden text removed. */
export function contentOf(page: Document, hiding: Hiding): ParentNode {
  const mains = findAll(
    ({ name, attribs }) => (name === "main" || attribs.role === "main") && !("hidden" in attribs),
    page.children,
  );
  const main = mains.find((main) => measure(main).length > 0);
  const beside = (name: string) => childrenNamed(main?.parent, name).filter(isLetterhead);
  const root = main ? element("div", [...beside("header"), main, ...beside("footer")]) : page;
  for (const part of main ? (root.children as Element[]) : [page])
    prune(part, part !== page, hiding);
  return root;
}

/** A header or footer that leads nowhere is that of a letter or an invoice, not of a site. */
function isLetterhead(margin: Element): boolean {
  const leadsAway = ({ name, attribs }: Element) =>
    name !== "a" || !/^(mailto|tel):/i.test(attribs.href ?? "");
  const text = lineOf(margin);
  const isNotice = /©|copyright/i.test(text) && text.length < 100;
  return !isNotice && !allNamed(margin, "a", "nav", "button", "form").some(leadsAway);
}

function prune(parent: ParentNode, inArticle: boolean, hiding: Hiding): void {
  parent.children = parent.children.filter((child) => {
    if (!isTag(child)) return true;
    if (child.name === "script" && child.attribs.type?.startsWith("math/tex")) child.name = "span";
    const hidden = hiding(child);
    if (hidden || isClutter(child, inArticle)) {
      // A cell keeps its place, or the next would come under its header.
      child.children = [];
      return /^t[dh]$/.test(child.name) && hidden !== "absent";
    }
    prune(child, inArticle || child.name === "article" || child.name === "section", hiding);
    return true;
  });
}

function isClutter(element: Element, inArticle: boolean): boolean {
  const { name, attribs, parent } = element;
  if (NEVER_CONTENT.has(name)) return true;
  if (CLUTTER_ROLE.test(`${attribs.role} ${attribs["epub:type"]}`)) return true;
  if (attribs.class === "katex-html" && firstNamed(parent ?? undefined, "math")) return true;
  if (name === "button") return !("aria-expanded" in attribs) && !(parent && isHeading(parent));
  if (name === "footer") return !inArticle && !isLetterhead(element);
  if (name === "header") {
    return !inArticle && !findOne(isHeading, element.children) && !isLetterhead(element);
  }
  if (isPageLink(element) && /^([#¶§↑↩]+\uFE0E?|\[\d+\])$/u.test(lineOf(element))) {
    return true;
  }
  const names = `${attribs.class ?? ""} ${attribs.id ?? ""}`.split(" ");
  const isFurniture = (word: string) =>
    CLUTTER_NAME.test(word) && !(/^(menu|sidebar)$/i.test(word) && informs(element));
  if (names.some(isFurniture) && mayBeFurniture(element)) return true;
  return /^(ul|ol|table|p)$/.test(name) && isContents(element);
}

/** A name such as "menu" also marks a wrapper of the whole page, or a section about the menu. */
function mayBeFurniture(element: Element): boolean {
  if (/^(html|body|section|article|h\d)$/.test(element.name)) return false;
  if (element.attribs.class === "footer" || element.attribs.id === "footer") {
    if (isLetterhead(element)) return false;
  }
  const { length, linked, hasTitle } = measure(element);
  return !hasTitle && (length < 170 || linked > length / 3);
}

/** A site's menu leads somewhere. A café's has prices, or at least no links. */
function informs(element: Element): boolean {
  const text = lineOf(element);
  const prices = text.match(/\p{Sc} ?\d+|\d ?\p{Sc}/gu)?.length ?? 0;
  if (measure(element).linked > 0) return prices > 1;
  return /\d/.test(text) || countWords(text) > LONGEST_LABEL_WORDS;
}

/** Whether each entry is a link into the same page, with little else. */
function isContents(element: Element): boolean {
  const { length, linkedWithin } = measure(element);
  if (linkedWithin === 0) return false;
  if (element.name === "p") return linkedWithin === length || isContentsEntry(lineOf(element));

  const entries = element.name === "table" ? rowsOf(element) : childrenNamed(element, "li");
  const isEntry = (entry: Element) => {
    const { length, linkedWithin } = measure(entry);
    const isNarrow = entry.children.filter(isTag).length <= 2;
    // Words beside the link are a page number or a chapter's name, unless they make a sentence.
    const isLabel = length - linkedWithin < 35 && !/\p{Ll}[.;,]$/u.test(lastText(entry));
    return length === 0 || (isNarrow && linkedWithin > 0 && isLabel);
  };
  return (entries.length > 1 || linkedWithin === length) && entries.every(isEntry);
}

function lastText({ children }: Element): string {
  const last = children.at(-1);
  return last && isText(last) ? last.data.trim().slice(-2) : "";
}

function isHeading(node: ParentNode): boolean {
  return isTag(node) && /^h[1-6]$/.test(node.name);
}
