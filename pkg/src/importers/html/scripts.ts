/** Raised and lowered text. Set level, 10<sup>3</sup> would read as 103. */
import type { Element } from "domhandler";
import { type Content, element } from "../tree";

/** Noncharacters, which hold the place of a script until its neighbours are known. */
const [RAISED, LOWERED, LEVEL] = ["\uFDD0", "\uFDD1", "\uFDD2"];
const POWER = /^([-−–+]?\d+([.,/]\d+)*|[-−–]?[b-df-z])$/;

/** Text that is moved up a little. That is as often done for looks, so it counts only after a digit. */
export function nudged(content: Content[]): Element {
  return element("sup", content, { "data-nudged": "" });
}

/** The text of a `sup` or a `sub`, with marks for `withScriptsSettled`. */
export function scriptText({ name, attribs }: Element, content: string): string {
  const text = withScriptsSettled(content);
  if (name === "sub") return LOWERED + text + LEVEL;
  const isPower = POWER.test(text.trim()) && !("data-nudged" in attribs);
  return (isPower ? `^${text.trimStart()}` : RAISED + text) + LEVEL;
}

/** Parts digits that would fuse, as in log_2 8. H2O and 1st stay as people type them. */
export function withScriptsSettled(text: string): string {
  if (!text.includes(LEVEL)) return text;
  return text
    .replace(/\uFDD2\uFDD1(?<=\uFDD1\d{1,9}..)|\uFDD2\uFDD0(?<=\uFDD0\d{1,9}..)/g, "")
    .replace(/[\^\uFDD0](\d+)\uFDD2[/⁄]\uFDD1(\d+)/g, " $1/$2")
    .replace(/(?<=\d)\uFDD2?\uFDD0(?=[-−–+]?\d)/g, "^")
    .replace(/\uFDD0(?<=\p{Sc}[\d.,]{1,20}.|\d%.)(?=[a-z]\uFDD2)/gu, "^")
    .replace(/(?<=\d)\uFDD2?\uFDD1(?=\d)|\uFDD1(?=\d+\uFDD2\d)/g, "_")
    .replace(/(?<=\d)\uFDD2(?=\d)/g, " ")
    .replace(/[\uFDD0-\uFDD2]/g, "");
}
