import { type Document, type Element, isTag } from "domhandler";
import { findAll, prevElementSibling } from "domutils";
import { childrenNamed } from "../tree";
import { measure } from "./measure";
import type { Styles } from "./styles";

const PANEL_NAME =
  /collaps|accordion|answer|faq|expand|spoiler|carousel|(\b|_)(tabs?|tabbed|tabcontent|pane|panel|fold(ed)?|details?|(read)?more|slides?)(\b|_)/i;
const CONTAINER = /^(div|section|article|dd|form)$/;
const OPENER = /^(h[1-6]|dt|button|label|summary|input)$/;
/** A page hides these to draw its own in their place, or until its scripts have run. */
const STAND_IN = /^(html|body|main|input|select)$/;

/** How an element is hidden, if it is: a "blank" one keeps its room. */
export type Hiding = (element: Element) => "absent" | "blank" | undefined;

/** A folded panel, such as the answer in a list of questions, is hidden but is content. */
export function hidingIn(page: Document, styles: Styles): Hiding {
  let controlled: Set<string> | undefined;
  let whole: number | undefined;

  function isPanel(element: Element): boolean {
    const { attribs } = element;
    if (/region|tabpanel/.test(attribs.role ?? "") || attribs.hidden === "until-found") return true;
    if (attribs.id && (controlled ??= controlledIds(page)).has(attribs.id)) return true;
    return PANEL_NAME.test(namesOf(element));
  }

  /** Style sheets fold far more than they withdraw, so less will do to spare what they hide. */
  function mayUnfold(element: Element): boolean {
    if (STAND_IN.test(element.name)) return true;
    if (!CONTAINER.test(element.name)) return false;
    const [before, parent] = [prevElementSibling(element), element.parent];
    if (before && (OPENER.test(before.name) || "onclick" in before.attribs)) return true;
    if (parent && isTag(parent) && PANEL_NAME.test(namesOf(parent))) return true;
    whole ??= page.children.reduce((sum, child) => sum + measure(child).length, 0);
    return measure(element).hasTitle || measure(element).length > whole / 2;
  }

  function hidingOf(element: Element): ReturnType<Hiding> {
    const { name, attribs } = element;
    if ("hidden" in attribs || /display:\s*none/i.test(attribs.style ?? "")) return "absent";
    if (styles(element, "display")) return mayUnfold(element) ? undefined : "absent";
    // A whole part that keeps its room is waiting to fade in.
    const isWaiting = CONTAINER.test(name) || STAND_IN.test(name);
    return !isWaiting && styles(element, "visibility") ? "blank" : undefined;
  }

  return (element) => {
    const hiding = hidingOf(element);
    // An equation is hidden where its picture is shown in its place.
    const isContent = hiding && (isPanel(element) || childrenNamed(element, "math").length > 0);
    return isContent ? undefined : hiding;
  };
}

function namesOf({ attribs }: Element): string {
  return `${attribs.class ?? ""} ${attribs.id ?? ""}`;
}

/** Of the elements that a button or a tab shows. */
function controlledIds(page: Document): Set<string> {
  const targets = findAll(() => true, page.children).flatMap(({ attribs }) => [
    ...(attribs["aria-controls"]?.split(" ") ?? []),
    ...["data-target", "data-bs-target", "href"].flatMap((name) =>
      attribs[name]?.startsWith("#") ? [attribs[name].slice(1)] : [],
    ),
  ]);
  return new Set(targets);
}
