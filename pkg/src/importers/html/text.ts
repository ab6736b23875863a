import { type AnyNode, type Element, hasChildren, isTag, isText } from "domhandler";
import { tidy } from "../blocks";
import { localName } from "../tree";
import { controlText } from "./controls";
import { mathmlText } from "./mathml";
import { scriptText, withScriptsSettled } from "./scripts";

const BLOCK_TAGS = new Set(
  `address article aside blockquote body caption center dd details dialog div dl dt fieldset
  figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main menu ol p pre
  section summary table tbody td tfoot th thead tr ul`.split(/\s+/),
);

export function isBlockTag(name: string): boolean {
  return BLOCK_TAGS.has(name);
}

/** The text of a node, with its own white space and a line end for each break and block. */
export function rawText(node: AnyNode): string {
  if (isText(node)) return node.data;
  if (!hasChildren(node)) return "";
  const drawn = isTag(node) ? drawnText(node) : undefined;
  if (drawn !== undefined) return drawn;
  const text = node.children.map(rawText).join("");
  if (!isTag(node)) return text;
  if (node.name === "br") return "\n";
  return isBlockTag(node.name) ? `\n${text}\n` : text;
}

/** The text of an element that shows something else than its letters in a row. */
export function drawnText(element: Element): string | undefined {
  if (localName(element.name) === "math") return mathmlText(element);
  if (element.name !== "sup" && element.name !== "sub") return controlText(element);
  return scriptText(element, element.children.map(rawText).join(""));
}

export function lineOf(node: AnyNode): string {
  return tidy(withScriptsSettled(rawText(node)));
}
