/** How an answer is put to a person, the same on every surface. An unsure one is never a fact. */
import type { Answer, Finding, Place, Sentence, SourceFailure, Support } from "./types.js";

export const UNSURE = "Unsure. This passage may hold the answer: read it to be certain.";
export const NEXT_STEP =
  "Read the nearest passages, ask again in the documents' own words, or add the document that would say.";
export const CONFLICT = "The documents disagree.";
export const CUT_SHORT = "The answer was cut short at a limit.";

export const FINDINGS: Record<Finding, string> = {
  supported: "The documents say so",
  contradicted: "The documents seem to say otherwise",
  unstated: "The documents do not say",
};

const VERDICTS: Record<Support, string> = {
  full: "Fully supported",
  partial: "Unsure",
  none: "Not supported",
  unchecked: "Unchecked",
};
const NEAREST_SHOWN = 3;

/** A claim's finding, or an answer's verdict, in words. */
export function verdictOf({ finding, sure, support }: Sentence): string {
  if (finding === "supported" && !sure) return "Unsure: the documents seem to say so";
  if (finding === "unstated" && support === "partial") return "The documents say only part of it";
  return finding ? FINDINGS[finding] : VERDICTS[support];
}

/** Whether it must be shown as a passage with a candidate in it. Plain mode asks for no verdict. */
export function isUnsure({ outcome, sure, sentences }: Answer): boolean {
  return outcome === "answered" && !sure && sentences.some((it) => it.support !== "unchecked");
}

export interface InPassage {
  before: string;
  /** The sentence's own words if it copied them, and else its quote. */
  candidate: string;
  after: string;
}

/** The passage that a sentence was drawn from, cut around its candidate. */
export function inPassage({ passages }: Pick<Answer, "passages">, sentence: Sentence): InPassage {
  const [citation] = sentence.citations;
  if (!citation) return { before: "", candidate: "", after: "" };
  const { quote, document, start } = citation;
  const passage = passages.find(
    (it) => it.document === document && it.text.startsWith(quote, start - it.start),
  );
  const [text, quoteAt] = passage ? [passage.text, start - passage.start] : [quote, 0];
  const copied = sentence.text.replace(/\.$/, "");
  // Any sign stands for any other, since the model writes curly quotation marks as straight ones.
  const pattern = copied.replace(/[^\p{L}\p{N}]/gu, "[^\\p{L}\\p{N}]");
  const found = new RegExp(`(?<![\\p{L}\\p{N}])${pattern}(?![\\p{L}\\p{N}])`, "iu").exec(quote);
  // A bare yes or no is the model's own word, wherever the passage has one too.
  const own = /^(yes|no|)$/i.test(copied) ? null : found;
  const from = quoteAt + (own?.index ?? 0);
  const to = from + (own?.[0] ?? quote).length;
  return { before: text.slice(0, from), candidate: text.slice(from, to), after: text.slice(to) };
}

/** What a decline shows: the best passages of the search, which were read first. */
export function nearest({ passages }: Pick<Answer, "passages">): Answer["passages"] {
  return passages.slice(0, NEAREST_SHOWN);
}

/** So that a document's text stays text wherever the Markdown is shown. */
export function escapeMarkdown(text: string): string {
  return text.replace(/[\\`*_[\]<>&~|]/g, "\\$&").replace(/^(\s*)([#=]|-(?! ))/gm, "$1\\$2");
}

export function nameOf({ source, page, heading, ocr }: Place): string {
  return [source, page && `page ${page}`, heading, ocr && "read by OCR"]
    .filter(Boolean)
    .join(" · ");
}

function quoted(markdown: string, name: string): string {
  return `${markdown}\n\n— ${escapeMarkdown(name)}`.replace(/^/gm, "> ");
}

/** A document's words and their place, in Markdown. */
export function quotation(text: string, place: Place, name = nameOf): string {
  return quoted(escapeMarkdown(text), name(place));
}

/** A sentence with its verdict and its quotes, in Markdown. */
export function statement(sentence: Sentence, name = nameOf): string {
  const quotes = sentence.citations.map((it) => quotation(it.quote, it, name));
  return [`${escapeMarkdown(sentence.text)} *(${verdictOf(sentence)})*`, ...quotes].join("\n\n");
}

/** In Markdown, the sources whose documents a result leaves out. Empty if there are none. */
export function unheard(failures: SourceFailure[]): string {
  const names = failures.map(({ origin }) => escapeMarkdown(origin)).join(", ");
  return names && `*These sources did not answer, and were not read: ${names}.*`;
}

/** An answer with its verdicts, quotes and sources. `name` says what a place is called. */
export function toMarkdown(answer: Answer, name: (place: Place) => string = nameOf): string {
  const escape = escapeMarkdown;
  const stated = (sentence: Sentence) => [statement(sentence, name)];
  const offered = (sentence: Sentence) => {
    const { before, candidate, after } = inPassage(answer, sentence);
    const bold = escape(candidate).replace(/^(\s*(?:- |\d+\. )?)(.*\S)/gm, "$1**$2**");
    return [
      ...sentence.citations.map((it) => quoted(escape(before) + bold + escape(after), name(it))),
      `*Unconfirmed guess:* ${escape(sentence.text)}`,
    ];
  };
  const { outcome, text, sentences, conflict, stop } = answer;
  if (outcome === "direct") return escape(text);
  if (outcome === "not_found") {
    const shown = nearest(answer).map((it) => quotation(it.text, it, name));
    return [escape(text), ...(answer.reason ? [] : [NEXT_STEP]), ...shown].join("\n\n");
  }
  const blocks = [
    isUnsure(answer) && `*${UNSURE}*`,
    conflict && `**${CONFLICT}**`,
    ...sentences.flatMap(isUnsure(answer) ? offered : stated),
    stop === "budget" && `*${CUT_SHORT}*`,
  ];
  return blocks.filter(Boolean).join("\n\n");
}
