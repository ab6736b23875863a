/** What is shown of an answer, and in which order. Each surface only draws it. */
import type { Answer, Citation, Sentence } from "../types.js";
import { copiedIn, type InPassage, inPassage } from "./passage.js";
import type { DOUBTS } from "./wording.js";

/** More rows than this are folded away. */
export const OPEN_ROWS = 3;
/** In characters. A longer quote explains something. */
const LONGEST_FACT = 300;

/** A source and its words. They are all empty where only the source is to be named. */
export interface Quote extends InPassage {
  citation: Citation;
}

/** One sentence, in the order of these fields. */
export interface Point {
  sentence: Sentence;
  /** The sub-question, document or section, where a new one starts. */
  label?: string;
  /** Its text, if that may be stated. */
  statement?: string;
  /** It is a section or one of several parts, and too much for a headline. */
  isLong?: boolean;
  /** If false, the statement is an introduction, or the answer's doubt stands for its verdict. */
  hasVerdict: boolean;
  quotes: Quote[];
  /** Where the quotes are rows, and too many to show at once: how many rows there are in all. */
  foldedRows?: number;
  /** Its text, if that may not be stated and the quotes do not say it. */
  guess?: string;
}

export interface Layout {
  /** Keys of `DOUBTS`, to lead with. A sure answer has none. */
  doubts: (keyof typeof DOUBTS)[];
  points: Point[];
  /** The parts for which nothing was found. */
  unanswered: string[];
}

type Judged = Pick<Answer, "outcome" | "sure" | "sentences">;

/** Whether it may not be stated as fact. Plain mode asks for no verdict. */
export function isUnsure({ outcome, sure, sentences }: Judged): boolean {
  return outcome === "answered" && !sure && sentences.some((it) => it.support !== "unchecked");
}

/** `passages` are not known until a run ends, and an answer that 0.1.0 gave has no `unanswered`. */
export function layOut(answer: Judged & Partial<Answer>): Layout {
  const { sentences, passages = [], unanswered = [] } = answer;
  const isDoubted = isUnsure(answer);
  const isIntroduction = ({ support, citations }: Sentence) =>
    sentences.length > 1 && support === "unchecked" && citations.length === 0;
  const hasParts = sentences.some((it) => it.part || isIntroduction(it)) || unanswered.length > 0;
  // One fact is read in its passage. The passages of several, or of a section, would be a wall.
  const isBrief = hasParts || sentences.length > 2 || sentences.some(isSection);

  function bodyOf(sentence: Sentence): Omit<Point, "sentence"> {
    const { text, citations, computed } = sentence;
    if (isIntroduction(sentence)) return { statement: text, hasVerdict: false, quotes: [] };
    if (computed) return { statement: text, hasVerdict: !isDoubted, ...rowsOf(sentence) };
    const own = isConclusion(sentence, sentences) ? [] : citations;
    const isVerbatim = own.length > 0 && isQuoted(sentence);
    // Above or below a quote that is its text, the value alone says more.
    const words = (isVerbatim && sentence.value) || text;
    const quotes = own.map((it) => (isSection(sentence) ? whole(it) : marked(it, words)));
    if (!isDoubted) {
      if (!isBrief) return { statement: words, hasVerdict: true, quotes };
      return { statement: text, hasVerdict: true, quotes: isVerbatim ? own.map(named) : quotes };
    }
    if (!isBrief) {
      const quotes = own.map((citation) => ({
        citation,
        ...inPassage({ passages }, { ...sentence, citations: [citation] }),
      }));
      return { hasVerdict: false, quotes, guess: words };
    }
    const isSaid = isVerbatim || isSection(sentence) || quotes.some((it) => it.candidate);
    return { hasVerdict: false, quotes, guess: isSaid ? undefined : text };
  }

  const points = sentences.map((sentence, at) => ({
    sentence,
    label: sentence.part === sentences[at - 1]?.part ? undefined : sentence.part,
    isLong: Boolean(sentence.part) || sentence.text.includes("\n") || isSection(sentence),
    ...bodyOf(sentence),
  }));
  const read = points.filter((it) => it.statement === undefined).flatMap((it) => it.quotes);
  const doubts: Layout["doubts"] = [];
  const isComputed = sentences.some((it) => it.computed);
  if (isComputed) doubts.push("unsureQuery");
  if (!isComputed || read.length > 0) {
    doubts.push(isBrief && read.length > 1 ? "unsureQuotes" : "unsure");
  }
  return { doubts: isDoubted ? doubts : [], points, unanswered };
}

/** A list, steps or a paragraph, in a document's own words. */
function isSection(sentence: Sentence): boolean {
  const { text, computed } = sentence;
  return !computed && (text.includes("\n") || (text.length > LONGEST_FACT && isQuoted(sentence)));
}

/** It compares the parts, under which its quotes are shown. */
function isConclusion({ part, citations }: Sentence, all: Sentence[]): boolean {
  const inParts = all.flatMap((it) => (it.part ? it.citations : []));
  const isInPart = ({ document, start }: Citation) =>
    inParts.some((it) => it.document === document && it.start === start);
  return !part && citations.every(isInPart);
}

/** Its text and its quotes say just the same. */
function isQuoted({ text, citations }: Sentence): boolean {
  const gist = (words: string) => words.replace(/^- |\s/gm, "");
  return gist(text) === gist(citations.map(({ quote }) => quote).join("\n"));
}

function rowsOf({ citations, computed }: Sentence): Pick<Point, "quotes" | "foldedRows"> {
  // A count of none cites a row only to name its table.
  if (!computed?.rows) return { quotes: citations.map(named) };
  const isMany = citations.length > OPEN_ROWS;
  return {
    quotes: citations.map(whole),
    foldedRows: isMany ? Math.max(computed.rows, citations.length) : undefined,
  };
}

function named(citation: Citation): Quote {
  return { citation, before: "", candidate: "", after: "" };
}

export function whole(citation: Citation): Quote {
  return { ...named(citation), before: citation.quote };
}

/** A quote, with the words of `text` marked if they are a part of it. */
export function marked(citation: Citation, text: string): Quote {
  const { quote } = citation;
  const found = quote.length > text.length && copiedIn(quote, text);
  if (!found) return whole(citation);
  const [before, after] = [quote.slice(0, found.index), quote.slice(found.index + found[0].length)];
  const isPart = /[\p{L}\p{N}]/u.test(before + after);
  return isPart ? { citation, before, candidate: found[0], after } : whole(citation);
}

/** Neighbours that have one name, such as a table's rows or a long list, are shown as one. */
export function bySource(quotes: Quote[], name: (place: Citation) => string) {
  const groups: [Quote, ...Quote[]][] = [];
  for (const quote of quotes) {
    const open = groups.at(-1);
    if (open && name(open[0].citation) === name(quote.citation)) open.push(quote);
    else groups.push([quote]);
  }
  return groups;
}
