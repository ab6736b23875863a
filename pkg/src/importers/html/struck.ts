import { type Document, type Element, isTag, isText, type ParentNode } from "domhandler";
import { findAll, findOne, textContent } from "domutils";
import type { Pace } from "../pace";
import { allNamed } from "../tree";
import { tickOf } from "./controls";
import { measure } from "./measure";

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
  visit(page);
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
  const { compile } = await import("css-select");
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
  const { length } = measure(struck);
  let item: ParentNode = struck;
  while (item.parent && isTag(item.parent) && measure(item.parent).length <= length + 1) {
    item = item.parent;
  }
  const isTicked = /^\s*[☑☒]/.test(textContent(item));
  return isTicked || findOne((inner) => tickOf(inner) === true, [item]) !== null;
}

function erase(element: Element): void {
  delete element.attribs.alt;
  element.children = element.children.filter((child) => {
    if (isTag(child)) erase(child);
    return !isText(child) && !(isTag(child) && child.name === "input");
  });
}
