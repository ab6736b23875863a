/** @import { Answer, Place, Sentence } from "../selfrag/index.js" */
import { element } from "../dom.js";
import { VERDICTS } from "../words.js";

const NEAREST_SHOWN = 3;

/** @param {Sentence} sentence */
export function sentenceCard({ text, support, citations }) {
  const sign = element("span", "", VERDICTS[support].sign);
  sign.ariaHidden = "true";
  const verdict = element("p", `verdict ${support}`, sign, VERDICTS[support].label);
  verdict.title = "The model's verdict on its own sentence";
  const claim = element("div", "claim", element("p", "statement", text), verdict);
  const quotes = citations.map((citation) => quotation(citation, marked(citation.quote, text)));
  return element("div", "card sentence", claim, ...quotes);
}

/** @param {Answer["passages"]} passages */
export function nearestPassages(passages) {
  if (passages.length === 0) return [element("p", "note", "There was nothing to read.")];
  const nearest = passages.slice(0, NEAREST_SHOWN).map((it) => quotation(it, [it.text]));
  return [element("h3", "note", "The nearest passages"), ...nearest];
}

/**
 * @param {Place} place
 * @param {(Node | string)[]} content
 */
function quotation({ source, page, heading, clause }, content) {
  const within = [page && `page ${page}`, heading?.replaceAll(" > ", " › "), clause];
  const where = within.filter(Boolean).map((part) => ` · ${part}`);
  const caption = element("figcaption", "note", element("cite", "", source), ...where);
  return element("figure", "", element("blockquote", "", ...content), caption);
}

/**
 * Highlights the answer where it is a part of the quote.
 * @param {string} quote
 * @param {string} answer
 */
function marked(quote, answer) {
  const span = answer.replace(/\.$/, "");
  const { index } =
    new RegExp(`(?<!\\w)${span.replace(/\W/g, "\\$&")}(?!\\w)`, "i").exec(quote) ?? {};
  if (index === undefined || !span || span.length + 1 >= quote.length) return [quote];
  const end = index + span.length;
  return [quote.slice(0, index), element("mark", "", quote.slice(index, end)), quote.slice(end)];
}
