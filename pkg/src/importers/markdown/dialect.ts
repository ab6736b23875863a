import type { MarkdownIt, StateBlock, StateCore } from "markdown-it";
import { isBlockTag } from "../html/text";

/** "##Fees", which older sites showed as a heading. "#fees" and "#12" are a tag and a number. */
const TIGHT_HEADING = /^(#{2,6}(?=[\p{L}\d])|#(?=\p{Lu}[^#]*$))(.+)/u;
const LONGEST_HEADING = 200;
const BARE_TAG = /^<(?!(?:br|hr|wbr)\b)([\w-]+)(?:\s[^=/]*)?>$/i;

/** Reads what people write in Markdown files as they mean it, where CommonMark does not. */
export function asPeopleWrite(markdown: MarkdownIt): void {
  markdown.block.ruler.after("heading", "tight_heading", tightHeading, { alt: ["paragraph"] });
  markdown.core.ruler.push("placeholders", keepPlaceholders);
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
