import { type ChildNode, type Element, isTag, isText } from "domhandler";
import { findOne } from "domutils";
import { countWords, endsSentence, heading, list, paragraph, tidy } from "../blocks";
import type { Block } from "../document";
import { opensWithLabel } from "../labels";
import { isLoneMark, markBlock, withMarksLabelled } from "../lone-marks";
import { numeral } from "../numerals";
import type { Pace } from "../pace";
import { runsOf } from "../runs";
import { childrenNamed } from "../tree";
import { withScriptsSettled } from "./scripts";
import { htmlTableBlocks, isLayout } from "./table";
import { drawnText, isBlockTag, lineOf, rawText } from "./text";

/** A line that is all bold serves as a heading, below every real one. */
const BOLD_LINE_LEVEL = 6;
/** White space, like the line ends of the source, but known from them. */
const BREAK = "\u2028";
/** Of a check box with which a page opens its menu or its tabs, and which no reader sees. */
const SWITCH_NAME =
  /nav|menu|drawer|sidebar|dropdown|search|collaps|accordion|(\b|_)(toc|tabs?|tabbed)(\b|_)/i;

/** Walks a page in reading order, and collects its blocks. */
export class BlockCollector {
  blocks: Block[] = [];
  /** Those that a mail cites from an earlier one. */
  readonly quoted = new WeakSet<Block>();
  private inlineText = "";
  /** What the paragraph so far ends in, white space aside. */
  private last: "nothing" | "text" | "break" = "nothing";
  /** The last fragment passed: the nearest place above a block that a link can open. */
  private anchor?: string;
  private listDepth = 0;
  private endsInSwitch = false;
  private marks = 0;

  constructor(private readonly pace: Pace) {}

  async collect(nodes: ChildNode[]): Promise<void> {
    const [start, marks] = [this.blocks.length, this.marks];
    await this.visitAll(nodes);
    this.endParagraph();
    if (this.marks > marks) this.labelMarks(start);
  }

  private async visitAll(nodes: ChildNode[]): Promise<void> {
    for (const node of nodes) {
      if (isText(node)) this.write(node.data);
      else if (isTag(node)) await this.visit(node);
    }
  }

  private async visit(element: Element): Promise<void> {
    const { name, children } = element;
    const drawn = drawnText(element);
    if (drawn !== undefined) {
      if (isBlockTag(name) && this.last !== "nothing") this.endParagraph();
      this.write(drawn);
      this.endsInSwitch = SWITCH_NAME.test(`${element.attribs.class} ${element.attribs.id}`);
      return;
    }
    if (isBlockTag(name)) {
      this.endParagraph();
      await this.pace();
    }
    if (this.last === "nothing") this.anchor = fragmentOf(element) ?? this.anchor;

    if (/^h[1-6]$/.test(name)) this.addHeading(element, Number(name[1]));
    else if (name === "p" && this.listDepth === 0 && isBoldLine(element)) {
      this.addHeading(element, BOLD_LINE_LEVEL);
    } else if (name === "pre") this.add({ kind: "code", text: codeOf(element) });
    else if (name === "ul" || name === "ol") await this.addList(element);
    else if (name === "dl") await this.addDefinitions(element);
    else if (name === "table" && !isLayout(element)) {
      await this.collect(childrenNamed(element, "caption"));
      for (const block of htmlTableBlocks(element)) this.add(block);
    } else if (name === "br") this.breakLine();
    else if (isCitation(element)) await this.addQuotation(element);
    else if (isBlockTag(name)) await this.collect(children);
    else await this.visitAll(children);
  }

  private write(text: string): void {
    this.inlineText += text;
    if (/\S/.test(text)) [this.last, this.endsInSwitch] = ["text", false];
  }

  /** Two breaks in a row are how old pages and e-mails end a paragraph. */
  private breakLine(): void {
    if (this.last !== "text") return this.endParagraph();
    this.inlineText += BREAK;
    this.last = "break";
  }

  private endParagraph(): void {
    // An item's box stands before the paragraph that holds its words.
    if (this.listDepth === 0 || !/^\s*[☐☑☒]\s*$/.test(this.inlineText)) this.flush();
  }

  private flush(): void {
    const whole = withScriptsSettled(this.inlineText);
    for (const text of (this.listDepth === 0 ? labelledLines(whole) : [whole]).map(tidy))
      if (!this.endsInSwitch || !isLoneMark(text)) this.add(paragraph(text));
    this.inlineText = "";
    this.last = "nothing";
  }

  private add(block: Block): void {
    if (isLoneMark(block.text) && block.kind !== "row") {
      block = markBlock(block.text);
      this.marks++;
    } else if (!/[\p{L}\p{N}]/u.test(block.text)) return;
    this.blocks.push(this.anchor ? { anchor: this.anchor, ...block } : block);
  }

  private labelMarks(start: number): void {
    const own = this.blocks.splice(start);
    const isCited = own.some((block) => this.quoted.has(block));
    for (const block of isCited ? own : withMarksLabelled(own)) this.blocks.push(block);
  }

  private addHeading(element: Element, level: number): void {
    const target = findOne((inner) => fragmentOf(inner) !== undefined, [element]);
    if (target) this.anchor = fragmentOf(target);
    this.add(heading(lineOf(element), level));
  }

  private async addQuotation({ children }: Element): Promise<void> {
    const start = this.blocks.length;
    await this.collect(children);
    for (const block of this.blocks.slice(start)) this.quoted.add(block);
  }

  private async addList({ name, attribs, children }: Element): Promise<void> {
    const start = this.blocks.length;
    let number = integer(attribs.start) ?? 1;
    this.listDepth++;
    for (const child of children) {
      const first = this.blocks.length;
      await this.collect([child]);
      if (this.last !== "nothing") {
        this.flush();
        this.labelMarks(first);
      }
      if (name !== "ol" || !isTag(child) || child.name !== "li") continue;
      number = integer(child.attribs.value) ?? number;
      this.prefix(first, `${numeral(number++, attribs.type)}. `);
    }
    this.listDepth--;
    for (const block of list(this.blocks.splice(start))) this.blocks.push(block);
  }

  private async addDefinitions({ children }: Element): Promise<void> {
    let term: number | undefined;
    for (const child of children) {
      if (!isTag(child)) {
        await this.collect([child]);
        continue;
      }
      const first = this.blocks.length;
      if (child.name === "div") await this.addDefinitions(child);
      else await this.collect([child]);
      if (child.name === "dd" && term === first - 1 && this.blocks[first]?.kind === "paragraph") {
        const { text } = this.blocks.splice(term, 1)[0]!;
        this.prefix(term, `${text.replace(/:$/, "")}: `);
      }
      term = child.name === "dt" ? first : undefined;
    }
  }

  private prefix(index: number, label: string): void {
    const block = this.blocks[index];
    if (block?.kind !== "paragraph" && block?.kind !== "heading") return;
    this.blocks[index] = { ...block, ...paragraph(label + block.text), kind: block.kind };
  }
}

/** Lines such as "Name: Ann" and "Role: chair" stay apart, where others only wrap. */
function labelledLines(text: string): string[] {
  const runs = runsOf(text.split(BREAK).map(tidy), (_, next) => !opensWithLabel(next));
  const areFields = runs.filter(([first]) => opensWithLabel(first)).length > 1;
  return areFields ? runs.map((lines) => lines.join(" ")) : [text];
}

function fragmentOf({ name, attribs }: Element): string | undefined {
  return attribs.id || (name === "a" && attribs.name) || undefined;
}

function isCitation({ name, attribs }: Element): boolean {
  return name === "blockquote" && (attribs.type === "cite" || /_quote/.test(attribs.class ?? ""));
}

function isBoldLine(element: Element): boolean {
  const bold = childrenNamed(element, "b", "strong");
  if (bold.length === 0) return false;
  const text = lineOf(element);
  const isBold = bold.map(lineOf).join(" ").length >= text.length;
  return isBold && countWords(text) <= 12 && (!endsSentence(text) || text.endsWith("?"));
}

function codeOf(pre: Element): string {
  const lines = withScriptsSettled(pre.children.map(rawText).join("")).split(/\r?\n/);
  const text = lines.map((line) => line.trimEnd()).join("\n");
  return text.replace(/^\n+/, "").trimEnd();
}

function integer(attribute: string | undefined): number | undefined {
  return /^-?\d+$/.test(attribute ?? "") ? Number(attribute) : undefined;
}
