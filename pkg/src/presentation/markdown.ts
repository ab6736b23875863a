import type { Answer, Place, Sentence, SourceFailure } from "../types.js";
import type { Quote } from "./layout.js";
import { type Style, writeAnswer, writeClaim, writePassage } from "./prose.js";
import { GUESS, nameOf, verdictOf } from "./wording.js";

const ITEM = /^\s*(- |\d+[.)] )/;

/** So that a document's text stays text wherever the Markdown is shown. */
export function escapeMarkdown(text: string): string {
  return text.replace(/[\\`*_[\]<>&~|]/g, "\\$&").replace(/^(\s*)([#=]|-(?! ))/gm, "$1\\$2");
}

/** Markdown would run lines together, and into the list above them. */
function keepingLines(markdown: string): string {
  const lines = markdown.split("\n");
  const endOf = (line: string, next?: string) => {
    if (next === undefined) return "";
    if (!line.trim() || !next.trim() || (ITEM.test(line) && ITEM.test(next))) return "\n";
    return ITEM.test(line) || ITEM.test(next) ? "\n\n" : "  \n";
  };
  return lines.map((line, at) => line + endOf(line, lines[at + 1])).join("");
}

/** Only a fence keeps the indentation of code. */
function block(text: string): string {
  const isCode = text.split("\n").some((line) => /^\s+\S/.test(line) && !ITEM.test(line));
  if (!isCode) return keepingLines(escapeMarkdown(text));
  const longest = (text.match(/`+/g) ?? []).reduce((most, it) => Math.max(most, it.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}

function quoted(quotes: Quote[]): string {
  if (!quotes.some((it) => it.candidate))
    return block(
      quotes
        .map((it) => it.before)
        .join("\n")
        .trimEnd(),
    );
  const bold = (text: string) =>
    escapeMarkdown(text).replace(/^(\s*(?:- |\d+\. )?)(.*\S)/gm, "$1**$2**");
  const marked = ({ before, candidate, after }: Quote) =>
    escapeMarkdown(before) + bold(candidate) + escapeMarkdown(after);
  return keepingLines(quotes.map(marked).join("\n"));
}

const inline = (text: string) => escapeMarkdown(text.trim().replace(/\s+/g, " "));
const gapFor = (text: string) => (text.includes("\n") ? "\n\n" : " ");

const MARKDOWN: Style = {
  text: block,
  note: (text) => `*${inline(text)}*`,
  heading: (text) => `**${inline(text)}**`,
  statement: (it) => `${block(it.text)}${gapFor(block(it.text))}*(${verdictOf(it)})*`,
  guess: (text) => `*${GUESS}*${gapFor(block(text))}${block(text)}`,
  quotation: (quotes, name) =>
    [quoted(quotes), `— ${escapeMarkdown(name)}`].filter(Boolean).join("\n\n").replace(/^/gm, "> "),
  name: nameOf,
  gap: "\n\n",
};

/** An answer with its verdicts, quotes and sources. `name` says what a place is called. */
export function toMarkdown(answer: Answer, name: (place: Place) => string = nameOf): string {
  return writeAnswer(answer, { ...MARKDOWN, name });
}

/** A passage and its place. */
export function quotation(passage: Place & { text: string }): string {
  return writePassage(passage, MARKDOWN);
}

/** A claim with its finding and its quotes. */
export function statement(sentence: Sentence): string {
  return writeClaim(sentence, MARKDOWN);
}

/** The sources whose documents a result leaves out. Empty if there are none. */
export function unheard(failures: SourceFailure[]): string {
  const names = failures.map(({ origin }) => origin).join(", ");
  return names && MARKDOWN.note(`These sources did not answer, and were not read: ${names}.`);
}
