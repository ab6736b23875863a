/** An answer as running text, for Markdown and the terminal. */
import type { Answer, Place, Sentence } from "../types.js";
import { bySource, layOut, OPEN_ROWS, type Point, type Quote, whole } from "./layout.js";
import { nearest } from "./passage.js";
import * as wording from "./wording.js";

/** How each kind of block is written. All but `quotation`'s first argument are plain text. */
export interface Style {
  text(text: string): string;
  note(text: string): string;
  heading(text: string): string;
  statement(sentence: Sentence): string;
  guess(text: string): string;
  /** Quotes of one place. They may be empty. */
  quotation(quotes: Quote[], name: string): string;
  name(place: Place): string;
  /** What stands between the blocks of one sentence. */
  gap: string;
}

export function writeAnswer(answer: Answer, style: Style): string {
  const { outcome, text, reason, conflict, stop } = answer;
  const isInDoubt = !answer.sure && answer.sentences.some((it) => it.support !== "unchecked");
  if (outcome === "direct" && !isInDoubt) return style.text(text);
  if (outcome === "not_found") {
    const decline = [text, ...(reason ? [] : [wording.NEXT_STEP])].map(style.text);
    const passages = nearest(answer).map((it) => writePassage(it, style));
    return [decline.join(style.gap), ...passages].join("\n\n");
  }
  const { doubts, points, unanswered } = layOut(answer);
  const blocks = [
    ...doubts.map((it) => style.note(wording.DOUBTS[it])),
    conflict && style.heading(wording.CONFLICT),
    ...points.map((it) => writePoint(it, doubts.length > 0, style)),
    unanswered.length > 0 && style.note(wording.noAnswerFor(wording.listed(unanswered))),
    stop === "budget" && style.note(wording.CUT_SHORT),
  ];
  return blocks.filter(Boolean).join("\n\n");
}

/** A claim that was checked. */
export function writeClaim(sentence: Sentence, style: Style): string {
  const quotes = sentence.citations.map(whole);
  return writePoint({ sentence, statement: sentence.text, hasVerdict: true, quotes }, false, style);
}

export function writePassage(passage: Place & { text: string }, style: Style): string {
  return style.quotation([whole({ ...passage, quote: passage.text })], style.name(passage));
}

function writePoint(point: Point, marksCandidate: boolean, style: Style): string {
  const { sentence, label, statement, hasVerdict, quotes, foldedRows, guess } = point;
  const shown = (foldedRows ? quotes.slice(0, OPEN_ROWS) : quotes).map((it) =>
    it.candidate && !marksCandidate ? whole(it.citation) : it,
  );
  const blocks = [
    label && style.heading(label),
    statement &&
      (hasVerdict ? style.statement({ ...sentence, text: statement }) : style.text(statement)),
    foldedRows && style.note(`${wording.rowsQuoted(shown.length, foldedRows)}:`),
    ...bySource(shown, style.name).map((it) => style.quotation(it, style.name(it[0].citation))),
    guess && style.guess(guess),
  ];
  return blocks.filter(Boolean).join(style.gap);
}
