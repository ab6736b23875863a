import type { Document, Element } from "domhandler";
import { at, indexBy, valueAt } from "./xml";

const LONGEST_INHERITANCE = 20;

/** What a paragraph inherits from its style, and from the styles that one is based on. */
export class Styles {
  private readonly byId: Map<string | undefined, Element>;

  constructor(styles: Document) {
    this.byId = indexBy(at(styles, "styles"), "style", "styleId");
  }

  /** A paragraph property, set on the paragraph or inherited. */
  property(paragraph: Element, ...path: string[]): string | undefined {
    const sources = [paragraph, ...this.chain(paragraph)];
    return sources.map((source) => valueAt(source, "pPr", ...path)).find((v) => v !== undefined);
  }

  /** Built-in styles have English names in every language of Word; their ids are translated. */
  name(paragraph: Element): string {
    const name = valueAt(this.chain(paragraph)[0], "name") ?? valueAt(paragraph, "pPr", "pStyle");
    return name?.toLowerCase() ?? "";
  }

  headingLevel(paragraph: Element): number | undefined {
    const named = /^heading ?(\d)$/.exec(this.name(paragraph))?.[1];
    // Outline levels count from 0, and 9 is body text.
    const level = Number(named ?? Number(this.property(paragraph, "outlineLvl") ?? 9) + 1);
    return level >= 1 && level <= 9 ? Math.min(level, 6) : undefined;
  }

  private chain(paragraph: Element): Element[] {
    const chain: Element[] = [];
    let id = valueAt(paragraph, "pPr", "pStyle");
    while (id && this.byId.has(id) && chain.length < LONGEST_INHERITANCE) {
      chain.push(this.byId.get(id)!);
      id = valueAt(chain.at(-1), "basedOn");
    }
    return chain;
  }
}
