import type { Answer } from "../../types";
import {
  countWords,
  evidenceOf,
  hasGold,
  holds,
  isAnswerable,
  type Mark,
  mark,
  type Question,
} from "./marks";

const CALIBRATION_BINS = 10;

export interface Result {
  row: Question;
  answer: Answer;
}

/** A probability that the model gave, and whether the thing was so. */
type Forecast = [probability: number, truth: boolean];

export type Report = ReturnType<typeof report>;

/** A figure that no row bears on is null. `docs/evaluation.md` defines each. */
export function report(results: Result[]) {
  const kinds = [...new Set(results.map(({ row }) => row.kind ?? "other"))].sort();
  const ofKind = (kind: string) => results.filter(({ row }) => (row.kind ?? "other") === kind);
  const marked = results.filter(({ row }) => hasGold(row));
  const given = marked.filter(
    ({ row, answer }) => row.kind !== "chat" && answer.outcome !== "not_found",
  );
  const isRight = ({ row, answer }: Result) => mark(row, answer) === "right";
  const answerable = results.filter(({ row }) => isAnswerable(row));
  const isSure = ({ answer }: Result) => answer.sure;
  const facts = given.filter(({ row }) => row.kind === "fact");
  const scored = results.flatMap(({ answer }) => answer.sentences).filter((it) => it.scores);
  const cost = (key: "retrievals" | "promptTokens" | "generatedTokens" | "ms") =>
    mean(results.map(({ answer }) => answer.stats[key]));
  return {
    kinds: Object.fromEntries(kinds.map((kind) => [kind, count(ofKind(kind))])),
    total: count(results),
    shares: {
      sureAnswersRight: mean(given.filter(isSure).map(isRight)),
      answerableSureAndRight: mean(answerable.map((it) => isSure(it) && isRight(it))),
      answerableRight: mean(answerable.map(isRight)),
      unanswerableSure: mean(ofKind("unanswerable").map(isSure)),
      unanswerableDeclined: mean(ofKind("unanswerable").map(isRight)),
      rowsRight: mean(marked.map(isRight)),
      answersRight: mean(given.map(isRight)),
      declined: mean(results.map(({ answer }) => answer.outcome === "not_found")),
      faithfulness: mean(scored.map(({ scores }) => scores?.support ?? 0)),
      answerRelevance: mean(scored.map(({ scores }) => ((scores?.utility ?? 0) + 1) / 2)),
      ...evidenceShares(results.filter(({ row }) => evidenceOf(row).length > 0)),
    },
    confidence: calibration(given.map((it) => [it.answer.confidence, isRight(it)])),
    medianFactWords: median(facts.map(({ answer }) => countWords(answer.text))),
    reflection: reflection(marked),
    perQuestion: {
      retrievals: cost("retrievals"),
      promptTokens: cost("promptTokens"),
      generatedTokens: cost("generatedTokens"),
      ms: cost("ms"),
    },
  };
}

function count(results: Result[]): Record<Mark, number> {
  const counts = { right: 0, wrong: 0, declined: 0, unmarked: 0 };
  for (const { row, answer } of results) counts[mark(row, answer)]++;
  return counts;
}

function evidenceShares(results: Result[]) {
  const matches = (quote: string, evidence: string) =>
    holds(quote, evidence) || holds(evidence, quote);
  const rows = results.map(({ row, answer }) => ({
    evidence: evidenceOf(row),
    quotes: answer.sentences.flatMap(({ citations }) => citations.map(({ quote }) => quote)),
    read: answer.passages.map(({ text }) => text),
  }));
  const share = (of: (row: (typeof rows)[number]) => boolean[]) => mean(rows.flatMap(of));
  return {
    citationPrecision: share((it) => it.quotes.map((q) => it.evidence.some((e) => matches(q, e)))),
    citationRecall: share((it) => it.evidence.map((e) => it.quotes.some((q) => matches(q, e)))),
    contextRecall: share((it) => it.evidence.map((e) => it.read.some((text) => holds(text, e)))),
  };
}

function reflection(results: Result[]) {
  const groups: Record<"retrieve" | "relevance" | "support" | "utility", Forecast[]> = {
    retrieve: [],
    relevance: [],
    support: [],
    utility: [],
  };
  for (const { row, answer } of results) {
    const evidence = evidenceOf(row);
    for (const step of answer.trace) {
      if (step.step === "decide") groups.retrieve.push([step.probability, row.kind !== "chat"]);
      if (step.step === "critique" && (evidence.length > 0 || row.kind === "unanswerable")) {
        const text = answer.passages[step.passage]?.text ?? "";
        groups.relevance.push([step.relevance, evidence.some((it) => holds(text, it))]);
      }
      if (step.step === "generate") {
        const isRight = mark(row, { outcome: "answered", text: step.text }) === "right";
        groups.support.push([step.scores.support, isRight]);
        groups.utility.push([((step.scores.utility ?? 0) + 1) / 2, isRight]);
      }
    }
  }
  return Object.fromEntries(Object.entries(groups).map(([name, it]) => [name, calibration(it)]));
}

export function calibration(forecasts: Forecast[]) {
  const gaps = new Array<number>(CALIBRATION_BINS).fill(0);
  for (const [probability, truth] of forecasts) {
    const bin = Math.min(Math.floor(probability * CALIBRATION_BINS), CALIBRATION_BINS - 1);
    gaps[bin] = (gaps[bin] ?? 0) + probability - Number(truth);
  }
  const gap = gaps.reduce((sum, gap) => sum + Math.abs(gap), 0);
  return {
    count: forecasts.length,
    accuracy: mean(forecasts.map(([probability, truth]) => probability > 0.5 === truth)),
    calibrationError: forecasts.length > 0 ? gap / forecasts.length : null,
  };
}

function median(values: number[]): number | null {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? null;
}

function mean(values: (number | boolean)[]): number | null {
  if (values.length === 0) return null;
  return values.reduce<number>((sum, value) => sum + Number(value), 0) / values.length;
}
