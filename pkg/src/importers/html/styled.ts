/** What a page's styles do to its text. It loads only for a page that has some. */
import type { Document, Element } from "domhandler";
import { findAll } from "domutils";
import type { Pace } from "../pace";
import { childrenNamed, element } from "../tree";
import { hidingIn } from "./hidden";
import { nudged } from "./scripts";
import { type Styles, stylesOf } from "./styles";

const INLINE = /^(span|font|small|a|b|i|em|strong)$/;

export async function applyStyles(page: Document, linked: string, pace: Pace) {
  const styles = await stylesOf(page, linked, pace);
  tagScripts(page, styles);
  return {
    isStruck: (it: Element) => styles(it, "decoration") !== undefined,
    hiding: hidingIn(page, styles),
  };
}

/** Puts what a style raises or lowers into the element that says so. */
function tagScripts(page: Document, styles: Styles): void {
  for (const inline of findAll(({ name }) => INLINE.test(name), page.children)) {
    const [alignment, top] = [styles(inline, "alignment"), styles(inline, "top")];
    if ((!alignment && !top) || childrenNamed(inline, "math").length > 0) continue;
    const { children } = inline;
    const isLowered = alignment ? /^(sub|-)/.test(alignment) : !top!.startsWith("-");
    const script =
      isLowered || alignment === "super"
        ? element(isLowered ? "sub" : "sup", children)
        : nudged(children);
    inline.children = [script];
    script.parent = inline;
  }
}
