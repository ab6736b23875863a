/** What a page tells a screen reader, where the text that it shows says less or says it wrongly. */
import { type Document, type Element, isTag, Text } from "domhandler";
import { findAll, nextElementSibling, prevElementSibling, textContent } from "domutils";
import { childAt, element } from "../tree";

const OFF_SCREEN = /(^| )(sr-only|visually-?hidden|a-offscreen)( |$)/;
const EMOJI = /^\p{Extended_Pictographic}\uFE0F?$/u;
/** How many wrappers may stand between an icon and its cell. */
const DEEPEST_ICON = 3;

export function revealSpoken(page: Document): void {
  const all = findAll(() => true, page.children);
  const tabs = new Map(
    all.filter((it) => it.attribs.role === "tab").map((it) => [it.attribs.id, it]),
  );
  for (const it of all) {
    const { name, attribs } = it;
    const tab = attribs.role === "tabpanel" && tabs.get(attribs["aria-labelledby"] ?? "");
    if (tab) it.children.unshift(element("p", [textContent(tab)]));
    else if (name === "img" && EMOJI.test(attribs.alt ?? "")) show(it, attribs.alt!);
    else if (OFF_SCREEN.test(attribs.class ?? "")) revealOffScreen(it);
    else if (name === "svg" || (/^(i|span)$/.test(name) && it.children.length === 0)) {
      const label = attribs["aria-label"] ?? textContent(childAt(it, "title") ?? []);
      if (label && fillsCell(it)) show(it, label);
    }
  }
}

/** A price is drawn in pieces, such as 19 and a small 99, beside one that is written out. */
function revealOffScreen(label: Element): void {
  const text = textContent(label);
  const isDrawn = (it: Element | null) =>
    it?.attribs["aria-hidden"] === "true" &&
    /\d/.test(text) &&
    digitsOf(textContent(it)) === digitsOf(text);
  const drawn = [nextElementSibling(label), prevElementSibling(label)].find(isDrawn);
  if (drawn) drawn.children = [];
  if (drawn || fillsCell(label)) show(label, text);
}

function digitsOf(text: string): string {
  return text.replace(/\D/g, "");
}

function fillsCell(icon: Element): boolean {
  let cell = icon.parent;
  for (let depth = 0; cell && isTag(cell) && depth <= DEEPEST_ICON; depth++, cell = cell.parent) {
    if (/^(a|button)$/.test(cell.name)) return false;
    if (/^t[dh]$/.test(cell.name)) return textContent(cell).trim() === textContent(icon).trim();
  }
  return false;
}

function show(it: Element, text: string): void {
  it.name = "span";
  it.children = [new Text(text)];
  delete it.attribs.class;
}
