/** Answers and passages, as nodes. */
import { inPassage, isUnsure } from "../presentation";
import type { Answer, Place, Sentence } from "../types";
import { make } from "./dom";
import type { Labels, Say } from "./labels";
import { type Base, linkTo } from "./links";

const SIGNS = { full: "✓", partial: "◐", none: "✕", unchecked: "?" };
const REASONS = { needs_arithmetic: "needsArithmetic", not_english: "notEnglish" } as const;
const EXCERPT_CHARS = 200;
/** Shorter words are mostly "the" and "how". */
const SHORTEST_MARKED = 4;

export interface Context {
  say: Say;
  base: Base;
}

export function renderAnswer(answer: Answer, context: Context): Node[] {
  const note = (label: keyof Labels) => make("p", { part: "note" }, context.say(label));
  if (answer.outcome === "not_found") {
    // A `.selfrag` file is always wholly indexed.
    if (answer.reason && answer.reason !== "indexing") return [note(REASONS[answer.reason])];
    const hasNearest = answer.passages.length > 0;
    return [
      note("notFound"),
      ...(hasNearest ? [make("p", { part: "next" }, context.say("nextStep"))] : []),
    ];
  }
  const isOffered = isUnsure(answer);
  return [
    ...(isOffered ? [make("p", { part: "verdict unsure" }, context.say("unsure"))] : []),
    ...(answer.conflict ? [note("conflict")] : []),
    ...answer.sentences.map((it) =>
      isOffered ? offered(answer, it, context) : stated(it, context),
    ),
    ...(answer.stop === "budget" ? [note("cutShort")] : []),
  ];
}

function stated({ text, support, citations }: Sentence, context: Context): Node {
  const sign = make("span", { "aria-hidden": "true" }, `${SIGNS[support]} `);
  return make(
    "div",
    { part: "sentence" },
    make("p", { part: "text" }, text),
    make("p", { part: `verdict ${support}` }, sign, context.say(support)),
    ...citations.map((citation) => renderCitation(citation, [citation.quote], context)),
  );
}

/** The passage comes first, and the model's own words only as a guess. */
function offered(answer: Answer, sentence: Sentence, context: Context): Node {
  const passages = sentence.citations.map((citation) => {
    const { before, candidate, after } = inPassage(answer, { ...sentence, citations: [citation] });
    const marked = [before, make("mark", { part: "candidate" }, candidate), after];
    return renderCitation(citation, marked, context);
  });
  const text = make("span", { part: "text" }, sentence.text);
  const guess = make("p", { part: "guess" }, `${context.say("guess")} `, text);
  return make("div", { part: "sentence" }, ...passages, guess);
}

function renderCitation(place: Place, quoted: (Node | string)[], context: Context): Node {
  const quote = make("blockquote", { part: "quote" }, ...quoted);
  return make("div", { part: "citation" }, quote, ...renderSource(place, context));
}

/** An excerpt around the words of `query`, or without one the whole passage. */
export function renderPassage(passage: Place & { text: string }, context: Context, query?: string) {
  const text = query
    ? make("p", { part: "excerpt" }, ...excerptOf(passage.text, query))
    : make("p", { part: "excerpt whole" }, passage.text);
  return make("li", { part: "result" }, ...renderSource(passage, context), text);
}

function renderSource(place: Place, { say, base }: Context): Node[] {
  const { title, source, heading, page, ocr } = place;
  const headings = heading ? heading.split(" > ") : [];
  // A generator titles a page with its first heading and then the site's name.
  const isRepeat = title.split(/ [-–—|·] /)[0] === headings[0];
  const names = (isRepeat ? headings : [title || source, ...headings]).join(" › ");
  const text = page ? `${names}, ${say("page", { page })}` : names;
  const href = linkTo(place, base);
  const name = href
    ? make("a", { part: "source", href }, text)
    : make("span", { part: "source" }, text);
  return ocr ? [name, make("span", { part: "ocr" }, ` (${say("ocr")})`)] : [name];
}

/** The text from the sentence of the first match, with the query's words marked. */
function excerptOf(text: string, query: string): (Node | string)[] {
  const words = query.match(/[\p{L}\p{N}]+/gu)?.filter((it) => it.length >= SHORTEST_MARKED) ?? [];
  const pattern = new RegExp(`((?:${words.join("|") || "(?!)"})\\p{L}{0,3})`, "iu");
  const first = Math.max(0, text.search(pattern));
  const lead = /[^.!?\n]{0,80}$/u.exec(text.slice(0, first))?.[0] ?? "";
  const rest = [...text.slice(first - lead.length).trimStart()];
  const shown = rest.slice(0, EXCERPT_CHARS).join("") + (rest.length > EXCERPT_CHARS ? "…" : "");
  return shown
    .split(pattern)
    .map((piece, index) => (index % 2 ? make("mark", { part: "match" }, piece) : piece));
}
