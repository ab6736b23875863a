import {
  type AnyNode,
  type Document,
  type Element,
  isTag,
  isText,
  type ParentNode,
} from "domhandler";
import { findAll, findOne } from "domutils";
import { countWords } from "../blocks";
import { isContentsEntry } from "../contents";
import { allNamed, childrenNamed, element, firstNamed } from "../tree";
import type { Hiding } from "./hidden";
import { isPageLink, measure } from "./measure";
import { rowsOf } from "./table";
import { isBlockTag, lineOf } from "./text";

const NEVER_CONTENT = new Set(
  `script style noscript template title nav svg canvas iframe object audio video datalist
  dialog rt rp annotation`.split(/\s+/),
);
const CLUTTER_ROLE =
  /\b(navigation|banner|contentinfo|search|menu|menubar|dialog|toc|pagebreak|noteref|backlink)\b/;
const CLUTTER_NAME =
  /^(nav|navbar|navigation|navbox|menu|sidebar|breadcrumbs?|toc|footer|site-(header|footer)|cookie-(banner|notice|consent)|skip-link|sr-only|visually-hidden|headerlink|mw-editsection|pagenum|linenos?)$/i;
const NUMBERING = /^(\p{L}|[ivxlc]+|page|chapter|part|section|appendix)$/u;
const MONTH =
  "((jan|febr?)(uary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|(sept?|nov|dec)(ember)?|oct(ober)?)\\b";
/** An amount, a day or a period, as against a year, an address or a version. */
const TERMS = new RegExp(
  `\\p{Sc} ?\\d|\\d ?\\p{Sc}|\\d(st|nd|rd|th)? ${MONTH}|\\b${MONTH}\\.? \\d\\d?(?!\\d)|\\d[/-]\\d\\d?[/-]\\d|\\d[ -](\\w+ )?(hour|day|week|month)`,
  "iu",
);
/** Such as "Open the menu". */
const LONGEST_LABEL_WORDS = 3;

interface Context {
  hiding: Hiding;
  headingWords: Set<string>;
}

/** The part of a page that is its content, with scripts, navigation and hidden text removed. */
export function contentOf(page: Document, hiding: Hiding): ParentNode {
  const mains = findAll(
    ({ name, attribs }) => (name === "main" || attribs.role === "main") && !("hidden" in attribs),
    page.children,
  );
  const main = mains.find((main) => measure(main).length > 0);
  const beside = (name: string) => childrenNamed(main?.parent, name).filter(isLetterhead);
  const root = main ? element("div", [...beside("header"), main, ...beside("footer")]) : page;
  const headings = allNamed(page, "h1", "h2", "h3", "h4", "h5", "h6");
  const context = { hiding, headingWords: new Set(wordsOf(headings.map(lineOf).join(" "))) };
  for (const part of main ? (root.children as Element[]) : [page])
    prune(part, part !== page, context);
  return root;
}

/** A header or footer that states terms or leads nowhere is a letter's or an invoice's, not a site's. */
function isLetterhead(margin: Element): boolean {
  if (TERMS.test(besideLinks(margin))) return true;
  const leadsAway = ({ name, attribs }: Element) =>
    name !== "a" || !/^(mailto|tel):/i.test(attribs.href ?? "");
  const text = lineOf(margin);
  const isNotice = /©|copyright/i.test(text) && text.length < 100;
  return !isNotice && !allNamed(margin, "a", "nav", "button", "form").some(leadsAway);
}

function besideLinks(node: AnyNode): string {
  if (isText(node)) return node.data.replace(/\s+/g, " ");
  if (!isTag(node) || node.name === "a" || NEVER_CONTENT.has(node.name)) return " ";
  return node.children.map(besideLinks).join("") + (isBlockTag(node.name) ? "\n" : "");
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/\p{L}+/gu) ?? [];
}

function prune(parent: ParentNode, inArticle: boolean, context: Context): void {
  parent.children = parent.children.filter((child) => {
    if (!isTag(child)) return true;
    if (child.name === "script" && child.attribs.type?.startsWith("math/tex")) child.name = "span";
    const hidden = context.hiding(child);
    if (hidden || isClutter(child, inArticle, context)) {
      // A cell keeps its place, or the next would come under its header.
      child.children = [];
      return /^t[dh]$/.test(child.name) && hidden !== "absent";
    }
    prune(child, inArticle || child.name === "article" || child.name === "section", context);
    return true;
  });
}

function isClutter(element: Element, inArticle: boolean, context: Context): boolean {
  const { name, attribs, parent } = element;
  if (NEVER_CONTENT.has(name)) return true;
  if (/^(banner|contentinfo)$/.test(attribs.role ?? "")) return !TERMS.test(besideLinks(element));
  if (CLUTTER_ROLE.test(`${attribs.role} ${attribs["epub:type"]}`)) return true;
  if (attribs.class === "katex-html" && firstNamed(parent ?? undefined, "math")) return true;
  if (name === "button") return !isCaption(element);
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
  if (names.some(isFurniture) && mayBeFurniture(element, names)) return true;
  return /^(ul|ol|table|p)$/.test(name) && isContents(element, context);
}

/** A button that sorts a column or unfolds an answer is also its name. */
function isCaption(button: Element): boolean {
  const { attribs, parent } = button;
  const heads = (it?: ParentNode | null) => it && isTag(it) && /^(h[1-6]|th|dt)$/.test(it.name);
  if ("aria-expanded" in attribs || heads(parent) || heads(parent?.parent)) return true;
  return /accordion|collapsible|faq/i.test(attribs.class ?? "");
}

/** A name such as "menu" also marks a wrapper of the whole page, or a section about the menu. */
function mayBeFurniture(element: Element, names: string[]): boolean {
  if (/^(html|body|section|article|h\d)$/.test(element.name)) return false;
  if (names.includes("footer") && isLetterhead(element)) return false;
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
function isContents(element: Element, { headingWords }: Context): boolean {
  const { length, linkedWithin } = measure(element);
  if (linkedWithin === 0) return false;
  if (element.name === "p") {
    const text = lineOf(element);
    return isContentsEntry(text) || (linkedWithin === length && !TERMS.test(text));
  }

  const entries = element.name === "table" ? rowsOf(element) : childrenNamed(element, "li");
  const isEntry = (entry: Element) => {
    const { length, linkedWithin } = measure(entry);
    const isNarrow = entry.children.filter(isTag).length <= 2;
    if (!isNarrow || linkedWithin === 0 || length - linkedWithin >= 35) return length === 0;
    // Beside the link stands a page number or a chapter's name, and no price or remark.
    const beside = besideLinks(entry);
    const isKnown = (word: string) => headingWords.has(word) || NUMBERING.test(word);
    return !/[\p{Sc}%]/u.test(beside) && wordsOf(beside).every(isKnown);
  };
  return (entries.length > 1 || linkedWithin === length) && entries.every(isEntry);
}

function isHeading(node: ParentNode): boolean {
  return isTag(node) && /^h[1-6]$/.test(node.name);
}
