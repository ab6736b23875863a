import { type AnyNode, type Element, isTag, isText } from "domhandler";

/** Lengths count no white space. */
export interface Measure {
  length: number;
  /** Of the text in links, and in links into the same page. */
  linked: number;
  linkedWithin: number;
  hasTitle: boolean;
}

/** Each element is measured once, however many of its ancestors ask. */
const measures = new WeakMap<Element, Measure>();

export function measure(node: AnyNode): Measure {
  const total = { length: 0, linked: 0, linkedWithin: 0, hasTitle: false };
  if (isText(node)) return { ...total, length: node.data.replace(/\s/g, "").length };
  if (!isTag(node) || node.name === "script" || node.name === "style") return total;
  const known = measures.get(node);
  if (known) return known;

  for (const child of node.children.map(measure)) {
    total.length += child.length;
    total.linked += child.linked;
    total.linkedWithin += child.linkedWithin;
    total.hasTitle ||= child.hasTitle;
  }
  if (node.name === "a") total.linked = total.length;
  if (isPageLink(node)) total.linkedWithin = total.length;
  total.hasTitle ||= node.name === "h1";
  measures.set(node, total);
  return total;
}

export function isPageLink({ name, attribs }: Element): boolean {
  return name === "a" && attribs.href?.startsWith("#") === true;
}
