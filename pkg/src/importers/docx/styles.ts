import type { Document, Element } from "domhandler";
import type { Look, Paragraph } from "../office/flow";
import { at, indexBy, isOn, valueAt } from "./xml";

const LONGEST_INHERITANCE = 20;

/** What a paragraph or a run inherits from its style, and from the styles that one is based on. */
export class Styles {
  private readonly byId: Map<string | undefined, Element>;
  private readonly chains = new Map<string | undefined, Element[]>();

  constructor(styles: Document) {
    this.byId = indexBy(at(styles, "styles"), "style", "styleId");
  }

  /** A paragraph property, set on the paragraph or inherited. */
  property(paragraph: Element, ...path: string[]): string | undefined {
    const sources = [paragraph, ...this.chain(valueAt(paragraph, "pPr", "pStyle"))];
    return sources.map((source) => valueAt(source, "pPr", ...path)).find((v) => v !== undefined);
  }

  roleOf(paragraph: Element): Paragraph {
    // Outline levels count from 0, and 9 is body text.
    const level = Number(this.property(paragraph, "outlineLvl") ?? 9) + 1;
    const style = this.name(valueAt(paragraph, "pPr", "pStyle"));
    return { style, level: level >= 1 && level <= 9 ? level : undefined };
  }

  lookOf(run: Element, paragraph: Element | undefined): Look & { font?: string } {
    const style = valueAt(run, "rPr", "rStyle");
    const own = [run, ...this.chain(style)].map((source) => at(source, "rPr"));
    const inherited = this.chain(valueAt(paragraph, "pPr", "pStyle")).map((it) => at(it, "rPr"));
    const all = [...own, ...inherited].filter(Boolean);
    const find = (name: string, sources = all) => sources.map((it) => at(it, name)).find(Boolean);
    // "Click or tap here to enter text" is a control's prompt, which nobody wrote.
    const isPrompt = /^placeholder ?text$/.test(this.name(style));
    const script = find("vertAlign")?.attribs["w:val"];
    const position = parseFloat(find("position")?.attribs["w:val"] ?? "");
    return {
      // A paragraph style's bold marks a caption as often as a heading.
      isBold: style === "Strong" || isOn(find("b", own)),
      isRaised: script === "superscript",
      isLowered: script === "subscript" || position < 0,
      isNudged: position > 0,
      isVoid: isPrompt || ["strike", "dstrike", "vanish"].some((name) => isOn(find(name))),
      font: find("rFonts")?.attribs["w:ascii"],
    };
  }

  /** Built-in styles have English names in every language of Word; their ids are translated. */
  private name(id: string | undefined): string {
    return (valueAt(this.chain(id)[0], "name") ?? id)?.toLowerCase() ?? "";
  }

  private chain(id: string | undefined): Element[] {
    const known = this.chains.get(id);
    if (known) return known;
    const chain: Element[] = [];
    this.chains.set(id, chain);
    while (id && this.byId.has(id) && chain.length < LONGEST_INHERITANCE) {
      chain.push(this.byId.get(id)!);
      id = valueAt(chain.at(-1), "basedOn");
    }
    return chain;
  }
}
