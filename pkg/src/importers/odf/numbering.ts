import { type Element, isTag } from "domhandler";
import { numeral } from "../numerals";

/** Counts the items of one list, or the headings, by the rules of its style. */
export class Counter {
  private readonly counts: number[] = [];

  /** What stands before the next item at `depth`, from 1: "4.2", "(a)", "•", or nothing. */
  next(style: Element | undefined, depth: number, startValue?: string): string {
    const levelAt = (at: number) =>
      style?.children.filter(isTag).find(({ attribs }) => Number(attribs["text:level"]) === at);
    const startAt = (at: number) => Number(levelAt(at)?.attribs["text:start-value"] ?? 1);
    const level = levelAt(depth);
    if (!level) return "";
    this.counts.length = depth + 1;
    for (let at = 1; at < depth; at++) this.counts[at] ??= startAt(at);
    this.counts[depth] = Number(startValue ?? (this.counts[depth] ?? startAt(depth) - 1) + 1);
    if (/bullet|image/.test(level.name)) return "•";

    const { "style:num-prefix": prefix = "", "style:num-suffix": suffix = "" } = level.attribs;
    const shown = Math.min(Number(level.attribs["text:display-levels"] ?? 1), depth);
    const numbers = Array.from({ length: shown }, (_, i) => depth - shown + 1 + i).flatMap((at) => {
      const format = levelAt(at)?.attribs["style:num-format"];
      return format ? [numeral(this.counts[at]!, format)] : [];
    });
    return level.attribs["style:num-format"] ? prefix + numbers.join(".") + suffix : "";
  }
}

/** A list may count on from the one before it in the same style, or from one that it names. */
export class Lists {
  private readonly counters = new Map<string, Counter>();

  counterOf({ attribs }: Element, style = ""): Counter {
    const previous = attribs["text:continue-numbering"] === "true" ? `style ${style}` : "";
    const counter = this.counters.get(attribs["text:continue-list"] ?? previous) ?? new Counter();
    this.counters.set(`style ${style}`, counter);
    if (attribs["xml:id"]) this.counters.set(attribs["xml:id"], counter);
    return counter;
  }
}
