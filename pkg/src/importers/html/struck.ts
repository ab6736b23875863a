import {
  type ChildNode,
  type Document,
  type Element,
  isTag,
  isText,
  type ParentNode,
  Text,
} from "domhandler";
import { findAll, findOne, textContent } from "domutils";
import { loaded } from "../faults";
import type { Pace } from "../pace";
import { allNamed } from "../tree";
import { tickOf } from "./controls";

const LINE_THROUGH = /text-decoration(-line)?\s*:[^;}]{0,80}line-through/i;
/** The names that CSS frameworks give the rule, whose sheets a saved page does not hold. */
const STRUCK_CLASS = /(^|\s)((text-(decoration-)?)?line-through|strike(-?(through|out))?)(\s|$)/;
const MAX_SELECTORS = 200;

/** Empties what is struck out: it no longer holds. Items and cells stay, to keep the rest in place. */
export async function eraseStruck(page: Document, linkedStyles: string, pace: Pace): Promise<void> {
  const styles = linkedStyles + textContent(allNamed(page, "style"));
  const byRule = await struckByRule(page, styles, pace);
  const visit = (parent: ParentNode) => {
    for (const child of parent.children.filter(isTag)) {
      if ((isStruck(child) || byRule.has(child)) && !isDoneTask(child)) erase(child);
      else visit(child);
    }
  };
  const headings = allNamed(page, "h1", "h2", "h3", "h4", "h5", "h6").filter(hasText);
  visit(page);
  // Without its heading, a section would pass for more of the one above.
  for (const heading of headings)
    if (!hasText(heading)) heading.children = [new Text("[struck out]")];
}

function hasText(element: Element): boolean {
  return textContent(element).trim() !== "";
}

function isStruck({ name, attribs }: Element): boolean {
  if (name === "s" || name === "del" || name === "strike") return true;
  return LINE_THROUGH.test(attribs.style ?? "") || STRUCK_CLASS.test(attribs.class ?? "");
}

async function struckByRule(page: Document, styles: string, pace: Pace): Promise<Set<Element>> {
  const rules = styles.replace(/\/\*[^]*?(\*\/|$)/g, "").split("}");
  const selectors = rules
    .filter((rule) => LINE_THROUGH.test(rule))
    .map((rule) => rule.split("{").at(-2)?.split(";").at(-1) ?? "");
  const struck = new Set<Element>();
  if (selectors.length === 0) return struck;
  const { compile } = await loaded(import("css-select"), "the reader of style sheets");
  for (const selector of selectors
    .join(",")
    .split(/,(?![^(]*\))/)
    .slice(0, MAX_SELECTORS)) {
    try {
      for (const match of findAll(compile(selector.trim() || ":not(*)"), page.children)) {
        struck.add(match);
      }
    } catch {
      // It selects a pseudo-element, or a state that a saved page is not in.
    }
    await pace();
  }
  return struck;
}

/** Lists of tasks strike out the whole of what is ticked, which says that it is done. */
function isDoneTask(struck: Element): boolean {
  let item: ParentNode = struck;
  while (item.parent && isTag(item.parent) && isAllOf(item, item.parent)) item = item.parent;
  const isTicked = /^\s*[☑☒]/.test(textContent(item));
  return isTicked || findOne((inner) => tickOf(inner) === true, [item]) !== null;
}

/** Whether a parent holds no other words. An item has few children, which keeps this quick. */
function isAllOf(child: ParentNode, { children }: Element): boolean {
  const hasWords = (node: ChildNode): boolean =>
    isText(node) ? /[\p{L}\p{N}]/u.test(node.data) : isTag(node) && node.children.some(hasWords);
  return children.length <= 8 && !children.some((other) => other !== child && hasWords(other));
}

function erase(element: Element): void {
  delete element.attribs.alt;
  element.children = element.children.filter((child) => {
    if (isTag(child)) erase(child);
    return !isText(child) && !(isTag(child) && child.name === "input");
  });
}
