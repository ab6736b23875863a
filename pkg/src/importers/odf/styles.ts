import type { Document, Element } from "domhandler";
import type { Look } from "../office/flow";
import { allNamed, childAt } from "../tree";

const LONGEST_INHERITANCE = 20;

export type Styled = Look & { font?: string };

/** The styles of an OpenDocument file. Each part has automatic ones, whose names the other may reuse. */
export class Styles {
  private readonly byName = new Map<string, Element>();
  private readonly chains = new Map<string, Element[]>();

  constructor(...parts: Document[]) {
    for (const part of parts) {
      for (const style of allNamed(part, "style:style", "text:list-style", "text:outline-style")) {
        const family = style.attribs["style:family"] ?? style.name;
        const name = style.name === "text:outline-style" ? "" : style.attribs["style:name"];
        this.byName.set(`${family} ${name}`, style);
      }
    }
  }

  /** How a list or, with no name, the headings are numbered. */
  numbering(name?: string): Element | undefined {
    return this.byName.get(name ? `text:list-style ${name}` : "text:outline-style ");
  }

  /** The name of the nearest style that a person chose, in lower case. */
  name(id: string | undefined): string {
    const isChosen = ({ parent }: Element) => (parent as Element).name === "office:styles";
    const name = this.chain("paragraph", id).find(isChosen)?.attribs["style:name"] ?? id ?? "";
    return name.replaceAll("_20_", " ").toLowerCase();
  }

  attribute(family: string, id: string | undefined, name: string): string | undefined {
    return this.chain(family, id).find(({ attribs }) => name in attribs)?.attribs[name];
  }

  /** One of the attributes of a style's `style:…-properties` of this `kind`. */
  property(family: string, id: string | undefined, kind: string, name: string): string | undefined {
    const sets = this.chain(family, id).map((style) => childAt(style, `style:${kind}-properties`));
    return sets.map((set) => set?.attribs[name]).find((value) => value !== undefined);
  }

  /** The look of text in this style, within text that looks `outer`. */
  look(family: string, id: string | undefined, outer: Styled): Styled {
    const value = (name: string) => this.property(family, id, "text", name);
    const [weight, position] = [value("fo:font-weight"), value("style:text-position")];
    const line = value("style:text-line-through-style") ?? value("style:text-line-through-type");
    return {
      isLink: outer.isLink,
      isBold: weight ? weight === "bold" || Number(weight) >= 600 : outer.isBold,
      isRaised: position
        ? position.startsWith("super") || parseFloat(position) > 0
        : outer.isRaised,
      isLowered: position ? /^(sub|-)/.test(position) : outer.isLowered,
      isVoid: value("text:display") === "none" || (line ? line !== "none" : outer.isVoid),
      // A second use of a font is named "Symbol1".
      font: value("style:font-name")?.replace(/(?<! )\d+$/, "") ?? outer.font,
    };
  }

  private chain(family: string, id: string | undefined): Element[] {
    const key = `${family} ${id}`;
    const known = this.chains.get(key);
    if (known) return known;
    const chain: Element[] = [];
    let style = this.byName.get(key);
    while (style && chain.length < LONGEST_INHERITANCE) {
      chain.push(style);
      style = this.byName.get(`${family} ${style.attribs["style:parent-style-name"]}`);
    }
    this.chains.set(key, chain);
    return chain;
  }
}
