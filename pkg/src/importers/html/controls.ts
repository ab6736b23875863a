import type { Element } from "domhandler";
import { textContent } from "domutils";
import { box } from "../ticks";
import { allNamed } from "../tree";

const SHOWS_VALUE = /^(text|number|date|time|datetime-local|month|week|email|tel|url)$/;

/** What a control of a form shows, or nothing if the element is not one. */
export function controlText(element: Element): string | undefined {
  const isTicked = tickOf(element);
  if (isTicked !== undefined) return ` ${box(isTicked)} ${textContent(element)}`;
  const { name, attribs } = element;
  if (name === "input") {
    return SHOWS_VALUE.test(attribs.type?.toLowerCase() ?? "text")
      ? ` ${attribs.value ?? ""} `
      : "";
  }
  if (name !== "select") return undefined;
  const chosen = allNamed(element, "option").filter((option) => "selected" in option.attribs);
  return ` ${chosen.map(textContent).join(", ")} `;
}

/** Whether a check box is ticked, or nothing if the element is not one. */
export function tickOf({ name, attribs }: Element): boolean | undefined {
  if (name === "input" && /^(checkbox|radio)$/i.test(attribs.type ?? "")) {
    return "checked" in attribs;
  }
  // The class is that of Notion's exports.
  const state = attribs["aria-checked"] ?? /\bcheckbox-(on|off)\b/.exec(attribs.class ?? "")?.[1];
  return state === undefined ? undefined : state === "true" || state === "on";
}
