/** Answers and passages, as nodes. */
import type { Answer, Place, Sentence } from "../types";
import { make } from "./dom";
import type { Say } from "./labels";
import { type Base, linkTo } from "./links";

const SIGNS = { full: "✓", partial: "◐", none: "✕", unchecked: "?" };
const EXCERPT_CHARS = 200;
/** Shorter words are mostly "the" and "how". */
const SHORTEST_MARKED = 4;

export interface Context {
  say: Say;
  base: Base;
}

export function renderAnswer(answer: Answer, context: Context): Node[] {
  const note = (label: Parameters<Say>[0]) => make("p", { part: "note" }, context.say(label));
  if (answer.outcome === "not_found") return [note(answer.reason ? "needsArithmetic" : "notFound")];
  return [
    ...(answer.conflict ? [note("conflict")] : []),
    ...answer.sentences.map((sentence) => renderSentence(sentence, context)),
    ...(answer.stop === "budget" ? [note("cutShort")] : []),
  ];
}

function renderSentence({ text, support, citations }: Sentence, context: Context): Node {
  const sign = make("span", { "aria-hidden": "true" }, `${SIGNS[support]} `);
  return make(
    "div",
    { part: "sentence" },
    make("p", { part: "text" }, text),
    make("p", { part: `verdict ${support}` }, sign, context.say(support)),
    ...citations.map((citation) =>
      make(
        "div",
        { part: "citation" },
        make("blockquote", { part: "quote" }, citation.quote),
        renderSource(citation, context),
      ),
    ),
  );
}

export function renderPassage(passage: Place & { text: string }, query: string, context: Context) {
  const excerpt = make("p", { part: "excerpt" }, ...excerptOf(passage.text, query));
  return make("li", { part: "result" }, renderSource(passage, context), excerpt);
}

function renderSource(place: Place, { say, base }: Context): Node {
  const { title, source, heading, page } = place;
  const names = [title || source, heading?.replaceAll(" > ", " › ")].filter(Boolean).join(" › ");
  const text = page ? `${names}, ${say("page", { page })}` : names;
  const href = linkTo(place, base);
  return href ? make("a", { part: "source", href }, text) : make("span", { part: "source" }, text);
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
