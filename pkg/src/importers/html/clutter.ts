import { type Document, type Element, isTag, isText, type ParentNode } from "domhandler";
import { findAll, findOne } from "domutils";
import { isContentsEntry } from "../contents";
import { childrenNamed } from "../markup";
import { isPageLink, measure } from "./measure";
import { rowsOf } from "./table";
import { lineOf } from "./text";

const NEVER_CONTENT = new Set(
  `script style noscript template title nav svg canvas iframe object audio video select textarea
  dialog rt rp annotation`.split(/\s+/),
);
const CLUTTER_ROLE =
  /\b(navigation|banner|contentinfo|search|menu|menubar|dialog|toc|pagebreak|noteref|backlink)\b/;
const CLUTTER_NAME =
  /^(nav|navbar|navigation|navbox|menu|sidebar|breadcrumbs?|toc|footer|site-(header|footer)|cookie-(banner|notice|consent)|skip-link|sr-only|visually-hidden|headerlink|mw-editsection|pagenum|linenos?)$/i;

/** The part of a page that is its content, with scripts, navigation and hidden text removed. */
export function contentOf(page: Document): ParentNode {
  const mains = findAll(
    ({ name, attribs }) => (name === "main" || attribs.role === "main") && !("hidden" in attribs),
    page.children,
  );
  const root = mains.find((main) => measure(main).length > 0) ?? page;
  prune(root, root !== page);
  return root;
}

function prune(parent: ParentNode, inArticle: boolean): void {
  parent.children = parent.children.filter((child) => {
    if (!isTag(child)) return true;
    if (isClutter(child, inArticle)) return false;
    prune(child, inArticle || child.name === "article" || child.name === "section");
    return true;
  });
}

function isClutter(element: Element, inArticle: boolean): boolean {
  const { name, attribs, parent } = element;
  if (NEVER_CONTENT.has(name)) return true;
  if (CLUTTER_ROLE.test(`${attribs.role} ${attribs["epub:type"]}`)) return true;
  // A folded panel, such as the answer in a list of questions, is hidden but is content.
  const isHidden = "hidden" in attribs || /display:\s*none/i.test(attribs.style ?? "");
  if (isHidden && !/region|tabpanel/.test(attribs.role ?? "")) return true;
  if (name === "button") return !("aria-expanded" in attribs) && !(parent && isHeading(parent));
  if (name === "footer") return !inArticle;
  if (name === "header") return !inArticle && !findOne(isHeading, element.children);
  if (isPageLink(element) && /^([#¶§↑↩]+\uFE0E?|\[\d+\])$/u.test(lineOf(element))) {
    return true;
  }
  const names = `${attribs.class ?? ""} ${attribs.id ?? ""}`.split(" ");
  if (names.some((word) => CLUTTER_NAME.test(word)) && mayBeFurniture(element)) return true;
  return /^(ul|ol|table|p)$/.test(name) && isContents(element);
}

/** A name such as "menu" also marks a wrapper of the whole page, or a section about the menu. */
function mayBeFurniture(element: Element): boolean {
  if (/^(html|body|section|article|h\d)$/.test(element.name)) return false;
  const { length, linked, hasTitle } = measure(element);
  return !hasTitle && (length < 170 || linked > length / 3);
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
