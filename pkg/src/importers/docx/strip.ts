import { type Element, isTag } from "domhandler";
import { at, isOn } from "./xml";

/** What holds no text, or refers to parts of the file that mammoth is not given. */
const UNREAD = new Set(
  `a:blip v:imagedata w:bookmarkEnd w:bookmarkStart w:commentReference w:endnoteReference
  w:fldChar w:footnoteReference w:instrText w:proofErr w:tblPr`.split(/\s+/),
);
const READ_RUN_PROPERTIES = new Set(["w:b", "w:rStyle", "w:vertAlign"]);

/** Leaves only the visible text and its structure, a fraction of what Word writes. */
export function strip(element: Element): void {
  if (element.name === "w:hyperlink") delete element.attribs["r:id"];
  element.children = element.children.filter((child) => {
    if (!isTag(child)) return true;
    if (element.name === "w:rPr") return READ_RUN_PROPERTIES.has(child.name);
    if (UNREAD.has(child.name) || isOn(at(child, "rPr", "vanish"))) return false;
    strip(child);
    return true;
  });
}
