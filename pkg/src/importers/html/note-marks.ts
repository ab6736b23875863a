import { type Element, isTag, isText, type ParentNode, Text } from "domhandler";
import { findOne, textContent } from "domutils";
import { CONTEXT, levelText, notesAmong, type Raised } from "../note-marks";
import { firstNamed } from "../tree";
import { isBlockTag } from "./text";

/** Takes the marks of footnotes out of a page's raised text. */
export function eraseNoteMarks(root: ParentNode): void {
  if (!findOne(({ name }) => name === "sup", root.children)) return;
  const found = raisedIn(root);
  const notes = notesAmong([...found.values()]);
  for (const [sup, raised] of found) {
    const text = levelText(raised, notes);
    if (text === undefined) continue;
    sup.name = "span";
    sup.children = [new Text(text + (/\s$/.test(textContent(sup)) ? " " : ""))];
  }
}

function raisedIn(root: ParentNode): Map<Element, Raised> {
  const found = new Map<Element, Raised>();
  let line = "";
  let last: Raised | undefined;
  const endLine = () => ([line, last] = ["", undefined]);
  const write = (text: string) => {
    if (last && last.after.length < CONTEXT) last.after += text.slice(0, CONTEXT);
    line = (line + text.trimEnd().slice(-CONTEXT) + (/\s$/.test(text) ? " " : "")).slice(-CONTEXT);
  };
  const visit = ({ children }: ParentNode): void => {
    for (const node of children) {
      if (isText(node)) write(node.data);
      if (!isTag(node)) continue;
      const breaks = node.name === "br" || isBlockTag(node.name);
      if (breaks) endLine();
      if (node.name === "sup") {
        last = { before: line, text: textContent(node).trim(), after: "", isLink: isLink(node) };
        found.set(node, last);
      } else if (node.name !== "pre") visit(node);
      if (breaks) endLine();
    }
  };
  visit(root);
  return found;
}

function isLink(sup: Element): boolean {
  const parent = sup.parent as Element | null;
  const link = parent?.name === "a" && parent.children.length === 1 ? parent : firstNamed(sup, "a");
  return /#./.test(link?.attribs.href ?? "");
}
