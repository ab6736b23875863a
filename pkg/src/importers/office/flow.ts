import { Document, type Element, Text } from "domhandler";
import { countWords, gatherLists, tidy } from "../blocks";
import type { Block } from "../document";
import { readTree } from "../html/content";
import { eraseNoteMarks } from "../html/note-marks";
import { nudged } from "../html/scripts";
import { lineOf } from "../html/text";
import type { Pace } from "../pace";
import { type Content, element } from "../tree";

/** Contracts often set whole clauses in a heading style. */
const LONGEST_HEADING_WORDS = 20;
const CODE_STYLE = /^(source ?code|code( ?block)?|html preformatted|preformatted text)$/;
const CONTENTS_STYLE = /^((toc|contents) ?(\d|heading)|table of figures)$/;

export interface Look {
  isBold?: boolean;
  isRaised?: boolean;
  isLowered?: boolean;
  /** Moved up without being made a superscript. */
  isNudged?: boolean;
  /** Struck out, deleted or hidden. */
  isVoid?: boolean;
  /** It leads to a place in the same document, as an entry of its contents does. */
  isLink?: boolean;
}

export interface Paragraph {
  /** The style's name, in lower case. */
  style?: string;
  level?: number;
  /** Its automatic number or bullet. */
  label?: string;
}

/** Builds a page from a word processor's runs and paragraphs, to be read as any other page is. */
export class Flow {
  private readonly nodes: Element[] = [];
  private runs: { text: string; look: Look }[] = [];
  /** Text boxes, which follow the paragraph that they are anchored in. */
  private anchored: Element[] = [];
  /** Footnotes, which wait for the end of their section. */
  private readonly notes: Element[] = [];

  /** The flow of a cell or a text box hands its notes to the `outer` one. */
  constructor(private readonly outer?: Flow) {}

  /** A line end in `text` is a break. */
  write(text: string, look: Look = {}): void {
    if (look.isVoid || !text) return;
    const last = this.runs.at(-1);
    const keys = ["isBold", "isRaised", "isLowered", "isNudged", "isLink"] as const;
    if (last && keys.every((key) => !last.look[key] === !look[key])) last.text += text;
    else this.runs.push({ text, look });
  }

  endParagraph(paragraph: Paragraph = {}): void {
    const { runs, anchored } = this;
    [this.runs, this.anchored] = [[], []];
    const text = runs.map((run) => run.text).join("");
    const name = tagOf(paragraph, text);
    const last = this.nodes.at(-1);
    if (name === "pre" && last?.name === "pre") last.children.push(new Text(`\n${text}`));
    else if (name && text.trim()) {
      // A number before bold text is made bold, so that a line that is all bold remains so.
      const look = { isBold: runs[0]!.look.isBold && paragraph.label !== "•" };
      if (paragraph.label) runs.unshift({ text: `${paragraph.label} `, look });
      if (name.startsWith("h")) this.placeNotes();
      this.nodes.push(element(name, runs.flatMap(marked)));
    }
    this.add(anchored);
  }

  add(nodes: Element[]): void {
    for (const node of nodes) this.nodes.push(node);
  }

  anchor(nodes: Element[]): void {
    this.anchored.push(element("div", nodes));
  }

  note(nodes: Element[]): void {
    if (this.outer) this.outer.note(nodes);
    else this.notes.push(element("div", nodes));
  }

  finish(): Element[] {
    this.endParagraph();
    this.placeNotes();
    return this.nodes;
  }

  private placeNotes(): void {
    this.add(this.notes.splice(0));
  }
}

export async function blocksOf(nodes: Element[], pace: Pace): Promise<Block[]> {
  const { blocks } = await readTree(new Document([element("body", nodes)]), pace);
  return gatherLists(blocks);
}

/** The text of what a flow has built, on one line. */
export function lineOfNodes(nodes: Element[]): string {
  return nodes.map(lineOf).join(" ");
}

/** As `lineOfNodes`, for a slide's title, which is not read as a page is. */
export function titleOfNodes(nodes: Element[]): string {
  for (const node of nodes) eraseNoteMarks(node);
  return tidy(lineOfNodes(nodes));
}

function tagOf({ style = "", level }: Paragraph, text: string): string | undefined {
  if (CONTENTS_STYLE.test(style)) return undefined;
  if (CODE_STYLE.test(style)) return "pre";
  const depth = style === "title" ? 1 : Number(/^heading ?([1-9])$/.exec(style)?.[1] ?? level);
  const words = depth ? countWords(text) : 0;
  const isSentence = words > LONGEST_HEADING_WORDS || (words > 5 && /[.;]$/.test(text.trimEnd()));
  return depth && !isSentence ? `h${Math.min(depth, 6)}` : "p";
}

function marked({ text, look }: { text: string; look: Look }): Content[] {
  let content = text
    .split("\n")
    .flatMap((line, i): Content[] => (i ? [element("br"), line] : [line]));
  if (look.isRaised) content = [element("sup", content)];
  else if (look.isLowered) content = [element("sub", content)];
  else if (look.isNudged) content = [nudged(content)];
  if (look.isBold) content = [element("strong", content)];
  return look.isLink ? [element("a", content, { href: "#" })] : content;
}
