import { type Document, type Element, isTag } from "domhandler";
import { findAll } from "domutils";
import { at, indexBy, valueAt } from "./xml";

/** Puts each footnote and endnote at the end of the section that cites it, under its heading. */
export function placeNotes(body: Element, footnotes: Document, endnotes: Document): void {
  const notes = new Map([
    ["w:footnoteReference", indexBy(at(footnotes, "footnotes"), "footnote", "id")],
    ["w:endnoteReference", indexBy(at(endnotes, "endnotes"), "endnote", "id")],
  ]);
  const cited: Element[] = [];
  const takeCited = () => cited.splice(0).flatMap((note) => note.children);

  const children = body.children.filter(isTag).flatMap((child) => {
    const isHeading = /^h\d$/.test(valueAt(child, "pPr", "pStyle") ?? "");
    const placed = [...(isHeading ? takeCited() : []), child];
    for (const { name, attribs } of findAll(({ name }) => notes.has(name), [child])) {
      const note = notes.get(name)!.get(attribs["w:id"]);
      if (note) cited.push(note);
      notes.get(name)!.delete(attribs["w:id"]);
    }
    return placed;
  });
  body.children = [...children, ...takeCited()];
}
