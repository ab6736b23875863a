import type { Document, Element } from "domhandler";
import { numeral } from "../numerals";
import type { Styles } from "./styles";
import { at, indexBy, valueAt } from "./xml";

const LEVELS = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const NUMERAL_STYLES: Record<string, string> = {
  lowerLetter: "a",
  upperLetter: "A",
  lowerRoman: "i",
  upperRoman: "I",
};

interface List {
  levels: (Element | undefined)[];
  /** Lists of one abstract definition count on from each other, so they share this array. */
  counters: (number | undefined)[];
  /** The values at which this list restarts its levels, each used once. */
  restarts: (string | undefined)[];
}

/** Word stores no numbers, only rules for counting. This counts, given each paragraph in order. */
export class Numbering {
  private readonly lists = new Map<string | undefined, List>();

  constructor(
    numbering: Document,
    private readonly styles: Styles,
  ) {
    const root = at(numbering, "numbering");
    const abstracts = indexBy(root, "abstractNum", "abstractNumId");
    const byStyle = new Map([...abstracts.values()].map((a) => [valueAt(a, "styleLink"), a]));
    const counters = new Map([...abstracts.values()].map((a) => [a, [] as List["counters"]]));

    for (const [id, list] of indexBy(root, "num", "numId")) {
      const named = abstracts.get(valueAt(list, "abstractNumId"));
      const link = valueAt(named, "numStyleLink");
      const abstract = link ? byStyle.get(link) : named;
      if (!abstract) continue;
      const [levels, overrides] = [
        indexBy(abstract, "lvl", "ilvl"),
        indexBy(list, "lvlOverride", "ilvl"),
      ];
      this.lists.set(id, {
        levels: LEVELS.map((i) => at(overrides.get(`${i}`), "lvl") ?? levels.get(`${i}`)),
        counters: counters.get(abstract)!,
        restarts: LEVELS.map((i) => valueAt(overrides.get(`${i}`), "startOverride")),
      });
    }
  }

  /** What Word shows before the paragraph: "4.2", "(a)", "•", or nothing. */
  next(paragraph: Element): string {
    const list = this.lists.get(this.styles.property(paragraph, "numPr", "numId"));
    if (!list) return "";
    const { levels, counters, restarts } = list;
    const depth = this.depthOf(paragraph, list);
    const level = levels[depth];
    if (!level) return "";
    const start = (i: number) => Number(restarts[i] ?? valueAt(levels[i], "start") ?? 1);

    const previous = restarts[depth] === undefined ? counters[depth] : undefined;
    for (let i = 0; i < depth; i++) counters[i] ??= start(i);
    counters[depth] = previous === undefined ? start(depth) : previous + 1;
    restarts[depth] = undefined;
    for (const i of LEVELS.slice(depth + 1)) {
      if (valueAt(levels[i], "lvlRestart") !== "0") counters[i] = undefined;
    }

    if (valueAt(level, "numFmt") === "bullet") return "•";
    const pattern = valueAt(level, "lvlText") ?? "";
    return pattern.replace(/%([1-9])([.-]?)/g, (_, place: string, separator: string) => {
      const i = Number(place) - 1;
      const format = at(level, "isLgl") ? "" : (valueAt(levels[i], "numFmt") ?? "");
      // A level that shows no number takes its dot with it, or a clause would read ".18.1".
      if (format === "none") return "";
      const text = numeral(counters[i] ?? start(i), NUMERAL_STYLES[format]);
      return (format === "decimalZero" ? text.padStart(2, "0") : text) + separator;
    });
  }

  private depthOf(paragraph: Element, { levels }: List): number {
    const style = valueAt(paragraph, "pPr", "pStyle");
    const linked = levels.findIndex((level) => style && valueAt(level, "pStyle") === style);
    return Number(
      valueAt(paragraph, "pPr", "numPr", "ilvl") ??
        (linked >= 0 ? linked : (this.styles.property(paragraph, "numPr", "ilvl") ?? 0)),
    );
  }
}
