/** Answers and passages, as nodes. */
import { bySource, layOut, type Point, type Quote } from "../presentation/layout";
import { listed, nameOf } from "../presentation/wording";
import type { Answer, Place } from "../types";
import { make } from "./dom";
import type { Say } from "./labels";
import { type Base, linkTo } from "./links";

const SIGNS = { full: "✓", partial: "◐", none: "✕", unchecked: "?" };
const REASONS = {
  needs_arithmetic: "needsArithmetic",
  not_english: "notEnglish",
  ambiguous: "ambiguous",
} as const;
const EXCERPT_CHARS = 200;
/** Shorter words are mostly "the" and "how". */
const SHORTEST_MARKED = 4;

export interface Context {
  say: Say;
  base: Base;
}

export function renderAnswer(answer: Answer, context: Context): Node[] {
  const note = (...label: Parameters<Say>) => make("p", { part: "note" }, context.say(...label));
  if (answer.outcome === "not_found") {
    // A `.selfrag` file is always wholly indexed.
    const { reason, text } = answer;
    if (reason && reason !== "indexing") return [note(REASONS[reason], { text })];
    const hasNearest = answer.passages.length > 0;
    return [
      note("notFound"),
      ...(hasNearest ? [make("p", { part: "next" }, context.say("nextStep"))] : []),
    ];
  }
  const { doubts, points, unanswered } = layOut(answer);
  return [
    ...doubts.map((doubt) => make("p", { part: "verdict unsure" }, context.say(doubt))),
    ...(answer.conflict ? [note("conflict")] : []),
    ...points.map((it) => renderPoint(it, doubts.length > 0, context)),
    ...(unanswered.length > 0 ? [note("unanswered", { parts: listed(unanswered) })] : []),
    ...(answer.stop === "budget" ? [note("cutShort")] : []),
  ];
}

function renderPoint(point: Point, marksCandidate: boolean, context: Context): Node {
  const { sentence, label, statement, hasVerdict, quotes, foldedRows: total, guess } = point;
  const [{ support }, { say }, count] = [sentence, context, quotes.length];
  const sign = make("span", { "aria-hidden": "true" }, `${SIGNS[support]} `);
  const cited = bySource(quotes, nameOf).map((it) => renderCitation(it, marksCandidate, context));
  const fold = (total: number) => {
    const rows = say(count < total ? "someRows" : "allRows", { count, total });
    const summary = make("summary", {}, `${rows} · ${quotes[0]?.citation.source}`);
    return make("details", { part: "rows" }, summary, ...cited);
  };
  return make(
    "div",
    { part: "sentence" },
    label && make("p", { part: "heading" }, label),
    statement && make("p", { part: "text", class: point.isLong ? "long" : "short" }, statement),
    hasVerdict && make("p", { part: `verdict ${support}` }, sign, say(support)),
    ...(total ? [fold(total)] : cited),
    guess &&
      make("p", { part: "guess" }, `${say("guess")} `, make("span", { part: "text" }, guess)),
  );
}

function renderCitation(quotes: [Quote, ...Quote[]], marksCandidate: boolean, context: Context) {
  const blocks = quotes.map(({ before, candidate, after }) => {
    const marked = candidate && marksCandidate && make("mark", { part: "candidate" }, candidate);
    const isEmpty = !before && !candidate;
    return !isEmpty && make("blockquote", { part: "quote" }, before, marked || candidate, after);
  });
  return make("div", { part: "citation" }, ...blocks, ...renderSource(quotes[0].citation, context));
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
