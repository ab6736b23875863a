/** Results, for a person at a terminal. */
import { linkTo } from "../element/links";
import { GUESS, type Quote, verdictOf } from "../presentation";
import { percent } from "../presentation/figures";
import { type Style, writeAnswer, writeClaim } from "../presentation/prose";
import { describeStep } from "../presentation/steps";
import type { Answer, Passage, Place, Sentence, Step } from "../types";

const MARKS = { full: "✓", partial: "?", none: "✗", unchecked: "·" };
const WIDEST = 100;

const TERMINAL: Style = {
  text: (text) => text,
  note: (text) => text,
  heading: (text) => text,
  statement(sentence) {
    const { text, support, confidence } = sentence;
    const chance = confidence > 0 ? ` (confidence ${confidence.toFixed(2)})` : "";
    return `${text}\n  ${MARKS[support]} ${verdictOf(sentence).toLowerCase()}${chance}`;
  },
  guess: (text) => `  ${GUESS} ${text}`,
  quotation(quotes, name) {
    const text = quotes.map(withCandidate).join("\n").trimEnd();
    return text ? `  ${name}\n${indent(text, "  │ ")}` : `  ${name}`;
  },
  name: where,
  gap: "\n",
};

function withCandidate({ before, candidate, after }: Quote): string {
  return before + (candidate && `»${candidate}«`) + after;
}

export function renderAnswer(answer: Answer): string {
  return writeAnswer(answer, TERMINAL);
}

export function renderSentences(sentences: Sentence[]): string {
  return sentences.map((it) => writeClaim(it, TERMINAL)).join("\n\n");
}

export function renderStep(step: Step): string {
  const { name, says, note, lines = [], measures = [], isBranch } = describeStep(step);
  const figures = measures.map(({ label, share }) => `${label.toLowerCase()} ${percent(share)}`);
  const margin = isBranch ? "  " : "";
  const head = `${margin}${name}: ${says}${figures.length > 0 ? ` (${figures.join(", ")})` : ""}`;
  return [head, ...[note ?? [], lines].flat().map((it) => indent(it, `${margin}    `))].join("\n");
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
