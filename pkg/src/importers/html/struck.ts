import {
  type ChildNode,
  type Document,
  type Element,
  isTag,
  isText,
  type ParentNode,
  Text,
} from "domhandler";
import { findOne, textContent } from "domutils";
import { allNamed } from "../tree";
import { tickOf } from "./controls";

/** Empties what is struck out: it no longer holds. Items and cells stay, to keep the rest in place. */
export function eraseStruck(page: Document, isStruckByStyle: (it: Element) => boolean): void {
  const isStruck = (it: Element) => /^(s|del|strike)$/.test(it.name) || isStruckByStyle(it);
  const visit = (parent: ParentNode) => {
    for (const child of parent.children.filter(isTag)) {
      if (isStruck(child) && !isDoneTask(child)) erase(child);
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
