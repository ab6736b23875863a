import type { MarkdownIt, StateBlock, StateCore, Token } from "markdown-it";

const NOTE = /^\[\^([^\]\s]{1,100})\]:/;
/** Within code, `[^a]` is no mark. */
const CODE_OR_MARK = /``.*?``|`[^`]*`|\[\^([^\]\s]{1,100})\]/gs;
const FENCE = /^(```|~~~)/;
/** That of a note's further paragraphs. */
const INDENT = 4;

/** Leaves out a mark such as `[^1]`, and puts its note after the block that cites it. */
export function withFootnotes(markdown: MarkdownIt): void {
  markdown.block.ruler.before("reference", "footnote", readNote, { alt: ["paragraph"] });
  markdown.core.ruler.after("block", "footnotes", placeNotes);
}

function readNote(state: StateBlock, start: number, end: number, onlyChecks: boolean): boolean {
  const lineAt = (line: number) =>
    state.src.slice(state.bMarks[line]! + state.tShift[line]!, state.eMarks[line]);
  const [opening, label] = NOTE.exec(lineAt(start)) ?? [];
  if (!opening || onlyChecks) return Boolean(opening);
  const endsParagraph = (line: number) =>
    state.md.block.ruler.getRules("paragraph").some((rule) => rule(state, line, end, true));
  let content = lineAt(start).slice(opening.length);
  state.line = start + 1;
  for (let line = state.line; line < end; line++) {
    if (state.isEmpty(line)) continue;
    const [text, isApart] = [lineAt(line), line > state.line];
    const isIndented = state.sCount[line]! - state.blkIndent >= INDENT;
    if (isIndented ? NOTE.test(text) || FENCE.test(text) : isApart || endsParagraph(line)) break;
    content += (isApart ? "\n\n" : "\n") + text;
    state.line = line + 1;
  }
  Object.assign(state.push("footnote", "", 0), { info: label, content: content.trim() });
  return true;
}

function placeNotes(state: StateCore): void {
  const all = state.tokens.filter(({ type }) => type === "footnote");
  if (all.length === 0) return;
  // Of two notes with one label, the first counts.
  const notes = new Map(all.reverse().map((note) => [note.info, note]));
  const placed = new Set<Token>();
  const waiting: Token[] = [];
  const cite = (note: Token) => {
    if (!placed.has(note)) waiting.push(note);
    placed.add(note);
    return "";
  };
  const withoutMarks = (text: string) =>
    text.replace(CODE_OR_MARK, (found, label: string) =>
      notes.has(label) ? cite(notes.get(label)!) : found,
    );
  const paragraphOf = (content: string) => [
    new state.Token("paragraph_open", "p", 1),
    Object.assign(new state.Token("inline", "", 0), { content, children: [] }),
    new state.Token("paragraph_close", "p", -1),
  ];
  const takeWaiting = () => {
    const texts: string[] = [];
    // A note that cites another makes the list longer.
    for (const { content } of waiting) texts.push(withoutMarks(content));
    waiting.length = 0;
    return texts.flatMap((text) => text.split("\n\n")).flatMap(paragraphOf);
  };
  state.tokens = state.tokens.flatMap((token, at, tokens) => {
    if (token.type === "footnote") cite(token);
    if (token.type === "inline") token.content = withoutMarks(token.content);
    // A list stays with its introduction.
    const leadsToList = token.tag === "p" && tokens[at + 1]?.type.endsWith("list_open");
    const endsBlock = token.level === 0 && token.nesting <= 0 && !leadsToList;
    return [...(token.type === "footnote" ? [] : [token]), ...(endsBlock ? takeWaiting() : [])];
  });
}
