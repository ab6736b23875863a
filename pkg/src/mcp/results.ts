/**
 * Results for an assistant. Some clients show it only the text and others only the structure, so
 * each carries the sources and the doubt.
 */
import type { CallToolResult } from "@modelcontextprotocol/server";
import * as shown from "../presentation";
import type { Found } from "../service/service";
import type * as Api from "../types";
import type { Quoted, Structured } from "./schemas";

const NOT_A_FACT =
  "selfrag is unsure of this answer. Do not state it as fact: read what it quotes, and say only what that bears out.";
const NOT_CONFIRMED = `Only a sentence marked "${shown.FINDINGS.supported}" is confirmed. For any other, go by its quote.`;
const UNFINISHED =
  "The documents are still being indexed, so a passage in other words may have been missed. Try again later.";

export class Results {
  /** `uriOf` gives nothing for a source that holds no surroundings. */
  constructor(private readonly uriOf: (place: Api.Place) => string | undefined) {}

  found({ passages, unavailable, indexing }: Found<Api.SearchResult>): CallToolResult {
    const quotes = passages.map((it) => ({ ...this.#quoted(it, it.text), score: it.score }));
    const blocks = passages.map((it) => shown.quotation(it));
    return result(
      { passages: quotes, indexing },
      blocks.join("\n\n") || "No passage was found.",
      quotes,
      unavailable,
    );
  }

  answer(answer: Api.Answer): CallToolResult {
    const { outcome, reason, sure, confidence, conflict, unanswered, trace } = answer;
    const isDeclined = outcome === "not_found";
    const sentences = answer.sentences.map((it) => this.#sentence(it));
    const nearest = isDeclined ? shown.nearest(answer).map((it) => this.#quoted(it, it.text)) : [];
    const text = shown.toMarkdown(answer);
    return result(
      { outcome, reason, sure, confidence, text, conflict, sentences, unanswered, nearest },
      sure || isDeclined ? text : `${NOT_A_FACT}\n\n${text}`,
      [...sentences.flatMap(({ citations }) => citations), ...nearest],
      trace.filter((it) => it.step === "unavailable"),
    );
  }

  verification(checked: Found<Api.Verification>): CallToolResult {
    const sentences = checked.sentences.map((it) => ({
      ...this.#sentence(it),
      finding: it.finding,
    }));
    const isConfirmed = checked.sentences.every((it) => it.sure && it.finding === "supported");
    const blocks = [
      ...(isConfirmed ? [] : [NOT_CONFIRMED]),
      ...checked.sentences.map((it) => shown.statement(it)),
    ];
    const quotes = sentences.flatMap(({ citations }) => citations);
    return result(
      { sentences, indexing: checked.indexing },
      blocks.join("\n\n"),
      quotes,
      checked.unavailable,
    );
  }

  #sentence(sentence: Api.Sentence) {
    const { text, value, part, computed, support, sure, confidence } = sentence;
    const citations = sentence.citations.map((it) => this.#quoted(it, it.quote));
    const verdict = shown.verdictOf(sentence);
    return { text, value, part, computed, verdict, support, sure, confidence, citations };
  }

  #quoted(place: Api.Place, quote: string): Quoted {
    const { source, title, heading, page, ocr } = place;
    return { source, title, heading, page, ocr, quote, uri: this.uriOf(place) };
  }
}

function result(
  content: Structured,
  markdown: string,
  quotes: Quoted[],
  failures: Api.SourceFailure[] = [],
): CallToolResult {
  const unavailable = failures.length > 0 ? failures.map(({ origin }) => origin) : undefined;
  const unfinished = "indexing" in content && content.indexing && UNFINISHED;
  const text = [markdown, shown.unheard(failures), unfinished].filter(Boolean).join("\n\n");
  const names = new Map(quotes.flatMap(({ uri, source }) => (uri ? [[uri, source]] : [])));
  const links = [...names].map(([uri, name]) => ({ type: "resource_link" as const, uri, name }));
  return {
    content: [{ type: "text", text }, ...links],
    structuredContent: { ...content, unavailable },
  };
}

/** A resource's text: the document's own, under its headings. */
export function surroundingsText(passages: Api.Passage[]): string {
  const names = passages.map(shown.nameOf);
  const blocks = passages.map(({ text }, at) =>
    names[at] === names[at - 1] ? text : `[${names[at]}]\n${text}`,
  );
  return blocks.join("\n\n");
}
