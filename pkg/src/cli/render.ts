/** Results, for a person at a terminal. */
import { linkTo } from "../element/links";
import type { Answer, Passage, Place, Sentence } from "../types";

const VERDICTS = {
  full: "✓ fully supported",
  partial: "~ partly supported",
  none: "✗ not supported",
  unchecked: "· unchecked",
};
const NEAREST_SHOWN = 3;
const WIDEST = 100;

export function renderAnswer({
  outcome,
  conflict,
  stop,
  text,
  sentences,
  passages,
}: Answer): string {
  if (outcome === "direct") return text;
  if (outcome === "answered") {
    const note = stop === "budget" ? "\n\nThe answer was cut short at a limit." : "";
    return (conflict ? "The documents disagree.\n\n" : "") + renderSentences(sentences) + note;
  }
  const nearest = [...new Set(passages.map(where))].slice(0, NEAREST_SHOWN);
  return [text, ...nearest.map((place) => `  nearest: ${place}`)].join("\n");
}

export function renderSentences(sentences: Sentence[]): string {
  const render = ({ text, support, scores, citations }: Sentence) =>
    [
      text,
      `  ${VERDICTS[support]}${scores ? ` (support ${scores.support.toFixed(2)})` : ""}`,
      ...citations.flatMap((citation) => [`  ${where(citation)}`, indent(citation.quote, "  │ ")]),
    ].join("\n");
  return sentences.map(render).join("\n\n");
}

export function renderPassages(passages: Passage[]): string {
  const render = (passage: Passage, index: number) =>
    `${index + 1}. ${where(passage)} (${passage.score.toFixed(2)})\n${indent(passage.text, "   ")}`;
  return passages.map(render).join("\n\n") || "No passage was found.";
}

function where(place: Place): string {
  const { source, page, heading } = place;
  // A link goes last, where a terminal cannot take a comma for part of it.
  const link = linkTo(place);
  const names = [link ? place.title : source, page && `page ${page}`, heading, link];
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
