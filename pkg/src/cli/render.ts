/** Results, for a person at a terminal. */
import { linkTo } from "../element/links";
import {
  CONFLICT,
  CUT_SHORT,
  inPassage,
  isUnsure,
  nearest,
  NEXT_STEP,
  UNSURE,
  verdictOf,
} from "../presentation";
import type { Answer, Passage, Place, Sentence } from "../types";

const MARKS = { full: "✓", partial: "?", none: "✗", unchecked: "·" };
const WIDEST = 100;

export function renderAnswer(answer: Answer): string {
  const { outcome, reason, conflict, stop, text, sentences } = answer;
  if (outcome === "direct") return text;
  if (outcome === "not_found") {
    const shown = nearest(answer).map((it) => quoted(it.text, it));
    return [reason ? text : `${text}\n${NEXT_STEP}`, ...shown].join("\n\n");
  }
  const offered = (sentence: Sentence) => {
    const { before, candidate, after } = inPassage(answer, sentence);
    const passage = sentence.citations.map((it) => quoted(`${before}»${candidate}«${after}`, it));
    return [...passage, `  Unconfirmed guess: ${sentence.text}`].join("\n");
  };
  const blocks = [
    isUnsure(answer) && UNSURE,
    conflict && CONFLICT,
    ...sentences.map(isUnsure(answer) ? offered : stated),
    stop === "budget" && CUT_SHORT,
  ];
  return blocks.filter(Boolean).join("\n\n");
}

export function renderSentences(sentences: Sentence[]): string {
  return sentences.map(stated).join("\n\n");
}

function stated(sentence: Sentence): string {
  const { text, support, confidence, citations } = sentence;
  const chance = confidence > 0 ? ` (confidence ${confidence.toFixed(2)})` : "";
  const verdict = `  ${MARKS[support]} ${verdictOf(sentence).toLowerCase()}${chance}`;
  return [text, verdict, ...citations.map((it) => quoted(it.quote, it))].join("\n");
}

function quoted(text: string, place: Place): string {
  return `  ${where(place)}\n${indent(text, "  │ ")}`;
}

export function renderPassages(passages: Passage[]): string {
  const render = (passage: Passage, index: number) =>
    `${index + 1}. ${where(passage)} (${passage.score.toFixed(2)})\n${indent(passage.text, "   ")}`;
  return passages.map(render).join("\n\n") || "No passage was found.";
}

function where(place: Place): string {
  const { source, page, heading, ocr } = place;
  // A link goes last, where a terminal cannot take a comma for part of it.
  const link = linkTo(place);
  const names = [
    link ? place.title : source,
    page && `page ${page}`,
    heading,
    ocr && "read by OCR",
    link,
  ];
  return names.filter(Boolean).join(", ");
}

/** On a terminal, long lines are broken between words, so that they keep their margin. */
function indent(text: string, margin: string): string {
  const width = Math.min(process.stdout.columns, WIDEST) - margin.length - 1;
  const lines = width > 0 ? text.replace(wrapAt(width), "$1\n") : text;
  return lines.replace(/^/gm, margin);
}

function wrapAt(width: number): RegExp {
  return new RegExp(`(?=.{${width + 1}})(.{1,${width}}) `, "g");
}
