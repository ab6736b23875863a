import type { Element, ParentNode } from "domhandler";
import { childAt, childrenNamed } from "../tree";

/** The first element down a path of names, each without its `w:` prefix. */
export function at(parent: ParentNode | undefined, ...path: string[]): Element | undefined {
  return childAt(parent, ...path.map((name) => `w:${name}`));
}

export function valueAt(parent: ParentNode | undefined, ...path: string[]): string | undefined {
  return at(parent, ...path)?.attribs["w:val"];
}

/** The children of one name, by one of their attributes. */
export function indexBy(parent: ParentNode | undefined, name: string, key: string) {
  return new Map(childrenNamed(parent, `w:${name}`).map((e) => [e.attribs[`w:${key}`], e]));
}

/** A switch such as `w:b` is on by being there, unless its value says otherwise. */
export function isOn(toggle: Element | undefined): boolean {
  const value = toggle?.attribs["w:val"] ?? toggle?.attribs["w14:val"];
  return toggle !== undefined && !/^(0|false|off)$/.test(value ?? "");
}
