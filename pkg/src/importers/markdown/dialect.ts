import type { MarkdownIt, StateBlock, StateCore, StateInline } from "markdown-it";
import { isBlockTag } from "../html/text";
import { box } from "../ticks";
import { withFootnotes } from "./footnotes";

/** "##Fees", which older sites showed as a heading. "#fees" and "#12" are a tag and a number. */
const TIGHT_HEADING = /^(#{2,6}(?=[\p{L}\d])|#(?=\p{Lu}[^#]*$))(.+)/u;
const LONGEST_HEADING = 200;
const BARE_TAG = /^<(?!(?:br|hr|wbr)\b)([\w-]+)(?:\s[^=/]*)?>$/i;
const MORE_THAN = /^[-*+ ]*>([=\d\p{Sc}](?:.*\S)?)/u;
const TASK = /^\[([ xX])\](?= )/;
/** Pandoc's rule, which tells an equation from two prices. */
const EQUATION = /\$\$[^$]{1,2000}\$\$|\$(?!\s)[^$\n`[\]<]{1,300}(?<!\s)\$(?!\d)/y;

/** Reads what people write in Markdown files as they mean it, where CommonMark does not. */
export function asPeopleWrite(markdown: MarkdownIt): void {
  markdown.block.ruler.after("heading", "tight_heading", tightHeading, { alt: ["paragraph"] });
  markdown.core.ruler.push("placeholders", keepPlaceholders);
  markdown.core.ruler.before("inline", "tasks", tickTasks);
  markdown.core.ruler.after("block", "typed_numbers", keepTypedNumbers);
  markdown.core.ruler.after("block", "more_than", keepMoreThan);
  markdown.inline.ruler.before("escape", "arithmetic", keepArithmetic);
  markdown.use(withFootnotes);
}

function tickTasks({ tokens }: StateCore): void {
  tokens.forEach((token, i) => {
    if (token.type !== "inline" || tokens[i - 2]?.type !== "list_item_open") return;
    token.content = token.content.replace(TASK, (_, mark) => box(mark !== " "));
  });
}

/** "1. 1. 1." asks to be counted, but "2019. 2021." and clauses that skip a number do not. */
function keepTypedNumbers({ tokens }: StateCore): void {
  const counts: number[] = [];
  for (const token of tokens) {
    if (token.type === "ordered_list_open") counts[token.level + 1] = -1;
    if (token.type !== "list_item_open" || !token.info) continue;
    counts[token.level] = Math.max(counts[token.level]! + 1, Number(token.info));
    token.attrSet("value", `${counts[token.level]}`);
  }
}

/** The sign of ">50 kg" opens no quotation. */
function keepMoreThan({ tokens, src }: StateCore): void {
  if (!/>[=\d\p{Sc}]/u.test(src)) return;
  const typed = src.split("\n");
  for (const token of tokens) {
    if (token.type !== "inline" || !token.map) continue;
    const restored = (line: string, i: number) =>
      MORE_THAN.exec(typed[token.map![0] + i] ?? "")?.[1] === line.trimEnd() ? `\\>${line}` : line;
    token.content = token.content.split("\n").map(restored).join("\n");
  }
}

/** The stars of 2*3*4 and of an equation are not emphasis. */
function keepArithmetic(state: StateInline, onlyChecks: boolean): boolean {
  const { src, pos } = state;
  EQUATION.lastIndex = pos;
  const isProduct = /^\d\*\d$/.test(src.slice(Math.max(pos - 1, 0), pos + 2));
  const text = isProduct ? "*" : EQUATION.exec(src)?.[0];
  if (!text || pos + text.length > state.posMax || /~~|\*\*/.test(text)) return false;
  if (!onlyChecks) state.pending += text;
  state.pos += text.length;
  return true;
}

function tightHeading(state: StateBlock, line: number, _end: number, onlyChecks: boolean): boolean {
  const text = state.src.slice(state.bMarks[line], state.eMarks[line]);
  const [, hashes, content] = (text.length <= LONGEST_HEADING && TIGHT_HEADING.exec(text)) || [];
  if (!hashes) return false;
  if (onlyChecks) return true;
  state.push("heading_open", `h${hashes.length}`, 1);
  Object.assign(state.push("inline", "", 0), { content, children: [] });
  state.push("heading_close", `h${hashes.length}`, -1);
  state.line = line + 1;
  return true;
}

/** A tag that its paragraph never closes, as in "run add <file>" or "set the <title>", is text. */
function keepPlaceholders({ tokens }: StateCore): void {
  for (const { children } of tokens) {
    const tags = children?.filter(({ type }) => type === "html_inline") ?? [];
    const written = new Set(tags.map(({ content }) => content.toLowerCase()));
    for (const tag of tags) {
      const name = BARE_TAG.exec(tag.content)?.[1]?.toLowerCase();
      if (name && !isBlockTag(name) && !written.has(`</${name}>`)) tag.type = "text";
    }
  }
}
