/** Results, for a person at a terminal. */
import type { Answer, Passage, Place, Sentence } from "../types";

const VERDICTS = {
  full: "✓ fully supported",
  partial: "~ partly supported",
  none: "✗ not supported",
  unchecked: "· unchecked",
};
const NEAREST_SHOWN = 3;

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

function where({ source, page, heading }: Place): string {
  return [source, page && `page ${page}`, heading].filter(Boolean).join(", ");
}

function indent(text: string, margin: string): string {
  return text.replace(/^/gm, margin);
}
