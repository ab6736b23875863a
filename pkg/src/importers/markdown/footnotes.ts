import type { MarkdownIt, StateBlock, StateCore, Token } from "markdown-it";

const NOTE = /^\[\^([^\]\s]{1,100})\]:/;
const MARK = /\[\^([^\]\s]{1,100})\]/g;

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
  const lines = [lineAt(start).slice(opening.length)];
  for (state.line = start + 1; state.line < end; state.line++) {
    const line = lineAt(state.line);
    if (!line || NOTE.test(line) || /^(#|```|~~~)/.test(line)) break;
    lines.push(line);
  }
  Object.assign(state.push("footnote", "", 0), { info: label, content: lines.join("\n").trim() });
  return true;
}

function placeNotes(state: StateCore): void {
  const notes = new Map(
    state.tokens.filter(({ type }) => type === "footnote").map((note) => [note.info, note]),
  );
  if (notes.size === 0) return;
  const placed = new Set<Token>();
  const waiting: Token[] = [];
  const cite = (note: Token) => {
    if (!placed.has(note)) waiting.push(note);
    placed.add(note);
    return "";
  };
  const paragraphOf = ({ content }: Token) => [
    new state.Token("paragraph_open", "p", 1),
    Object.assign(new state.Token("inline", "", 0), { content, children: [] }),
    new state.Token("paragraph_close", "p", -1),
  ];
  state.tokens = state.tokens.flatMap((token) => {
    if (token.type === "footnote") cite(token);
    if (token.type === "inline") {
      token.content = token.content.replace(MARK, (mark, label: string) =>
        notes.has(label) ? cite(notes.get(label)!) : mark,
      );
    }
    const endsBlock = token.level === 0 && token.nesting <= 0;
    return [
      ...(token.type === "footnote" ? [] : [token]),
      ...(endsBlock ? waiting.splice(0).flatMap(paragraphOf) : []),
    ];
  });
}
