import type { Citation } from "selfrag";
import { isNote } from "../library/notes";
import { VERDICTS, within } from "../words";
import type { Turn } from "./turns";

/** A conversation, each sentence with its verdict and its quotes. */
export function toMarkdown(turns: Turn[]): string {
  const blocks = turns.flatMap(({ question, answer, sentences = [] }) => [
    `## ${escape(question.replace(/\s+/g, " "))}`,
    ...(answer?.sentences ?? sentences).flatMap(({ text, support, citations }) => [
      `${escape(text)} *(${VERDICTS[support]})*`,
      ...citations.map(quotation),
    ]),
    ...(answer?.outcome === "not_found" ? [escape(answer.text)] : []),
    ...(answer ? [] : ["*Not finished.*"]),
  ]);
  return `${blocks.join("\n\n")}\n`;
}

function quotation(citation: Citation): string {
  const origin = isNote({ id: citation.document }) && "generated note";
  const place = [citation.source, within(citation), origin].filter(Boolean).join(" · ");
  return `${escape(citation.quote)}\n\n— ${escape(place)}`.replace(/^/gm, "> ");
}

/** So that a document's text stays text wherever the Markdown is shown. */
function escape(text: string): string {
  return text.replace(/[\\`*_[\]<>&~|]/g, "\\$&").replace(/^(\s*)([#=]|-(?! ))/gm, "$1\\$2");
}
