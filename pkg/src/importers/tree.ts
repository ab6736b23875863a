import { type ChildNode, Element, isTag, type ParentNode, Text } from "domhandler";
import { findAll, findOne } from "domutils";

export type Content = ChildNode | string;

/** A string is always text, whatever it holds. */
export function element(
  name: string,
  content: Content[] = [],
  attributes: Record<string, string> = {},
): Element {
  const children = content.map((child) => (typeof child === "string" ? new Text(child) : child));
  const parent = new Element(name, attributes, children);
  for (const child of children) child.parent = parent;
  return parent;
}

export function childrenNamed(
  parent: ParentNode | null | undefined,
  ...names: string[]
): Element[] {
  return parent?.children.filter(isTag).filter((child) => names.includes(child.name)) ?? [];
}

/** The first element down a path of names. */
export function childAt(parent: ParentNode | undefined, ...path: string[]): Element | undefined {
  const [name, ...rest] = path;
  const child = parent?.children.find((it): it is Element => isTag(it) && it.name === name);
  return rest.length > 0 ? childAt(child, ...rest) : child;
}

export function allNamed(parent: ParentNode | undefined, ...names: string[]): Element[] {
  return findAll(({ name }) => names.includes(name), parent?.children ?? []);
}

export function firstNamed(parent: ParentNode | undefined, name: string): Element | undefined {
  return findOne((element) => element.name === name, parent?.children ?? []) ?? undefined;
}

/** A name without its namespace prefix. */
export function localName(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}
