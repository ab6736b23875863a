import { countWords, heading, opensWithBullet } from "../blocks";
import type { Block } from "../document";
import type { Run } from "../runs";
import type { Line } from "./lines";
import { type BodyStyle, isEmphasised } from "./style";

/** What follows the number tells a caption from a sentence that opens with "Table 2 shows". */
const CAPTION = /^(Fig(ure|\.)?|FIG(URE|\.)?|Table|TABLE) ?\d+([.-]\d+)?([.:]| \P{Ll}|$)/u;

export function isCaption(text: string): boolean {
  return CAPTION.test(text);
}

/** Tells headings by their type, and gives each a level below the more prominent ones still open. */
export class Outline {
  private readonly open: { prominence: number; font: string }[] = [];
  /** The order in which the fonts of headings first appeared. */
  private readonly fonts = new Map<string, number>();

  constructor(private readonly body: BodyStyle) {}

  headingOf(lines: Run<Line>, text: string): Block | undefined {
    if (!this.isHeading(lines, text)) return undefined;
    const { clause } = heading(text, 1);
    // Among headings of one size, 4.2 is below 4, and capitals are above small letters.
    const prominence =
      Math.round(lines[0].size * 2) * 10 -
      (clause ? clause.split(".").length : /\p{Ll}/u.test(text) ? 8 : 1);
    const { font, size } = lines[0];
    if (!this.fonts.has(font)) this.fonts.set(font, this.fonts.size);
    const isAbove = (other: Outline["open"][number]) =>
      other.prominence > prominence &&
      (size < this.body.size * 1.15 ||
        clause?.includes(".") ||
        other.prominence > prominence + 8) &&
      // Large type in a font that is new to the document is the title of a chart.
      this.fonts.get(other.font)! <= this.fonts.get(font)!;
    while (this.open.length > 0 && !isAbove(this.open.at(-1)!)) this.open.pop();
    return heading(text, Math.min(this.open.push({ prominence, font }), 6));
  }

  private isHeading(lines: Run<Line>, text: string): boolean {
    const [first] = lines;
    const words = countWords(text);
    if (lines.length > 3 || words > 20 || !/\p{L}{2}/u.test(text)) return false;
    if (isCaption(text) || opensWithBullet(text)) return false;
    if (first.cells.length > 1 && first.cells[0].bold && !first.bold) return false;
    const isSentence = /。$/.test(text) || (words > 6 && /[.:]$/.test(text));
    if (first.size > this.body.size * (isSentence && !first.bold ? 1.4 : 1.15)) return true;
    if (first.size < this.body.size * 0.9 || words > 14 || /^\p{Ll}|[.,;:!。]["'’”)]?$/u.test(text))
      return false;
    const isNumberedCapitals = /^(\d+\.?|ARTICLE|SECTION|CHAPTER) \P{Ll}+$/u.test(text);
    return isNumberedCapitals || lines.every((line) => isEmphasised(line, this.body));
  }
}
