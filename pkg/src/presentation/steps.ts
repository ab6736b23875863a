/** The loop's steps in words, for the app and the terminal. */
import type { Lookup, Ranked, Step, Support } from "../types.js";
import { count, percent } from "./figures.js";

/** The reflection tokens, which are the model's own and not yet a verdict. */
const VERDICTS: Record<Support, string> = {
  full: "Supported",
  partial: "Partly supported",
  none: "Not supported",
  unchecked: "Not checked",
};

const DROPPED = {
  unsupported: "the model is not sure enough that the passage supports it",
  declined: "the model found no answer there",
  number_not_in_source: "by rule, since it has a number that the passage lacks",
  says_nothing: "by rule, since it is only a heading, an introduction or the question",
  repeated: "by rule, since it repeats the answer so far",
};
const NEXT = { stop: "", continue: "It reads on in this passage.", retrieve: "It searches again." };
const LIMITS = {
  tokens: "a sentence's length",
  sentences: "sentences",
  parts: "parts",
  retrievals: "searches",
};
const SHAPES: Record<Lookup["shape"], string> = {
  find: "Find",
  total: "Compute",
  summary: "Summarise",
  list: "List",
  explain: "Explain",
  each: "Ask each document",
};

export interface Stage {
  name: string;
  says: string;
  note?: string;
  /** What it is made of, a line each. */
  lines?: string[];
  /** Shares from 0 to 1, with any threshold. */
  measures?: { label: string; share: number; mark?: number }[];
  /** What it says was taken back. */
  isWithdrawn?: boolean;
  isDeadEnd?: boolean;
  /** It concerns one passage or table, off the main line. */
  isBranch?: boolean;
}

export function describeStep(step: Step): Stage {
  switch (step.step) {
    case "restate":
      return { name: "Restated", says: `“${step.question}”`, note: "In the documents' own words." };
    case "decide": {
      const side = step.probability > step.threshold ? "above" : "not above";
      return {
        name: "Gate",
        says: step.retrieve ? "Look in the documents" : "Reply directly",
        note: `The need is ${side} the threshold of ${percent(step.threshold)}.`,
        measures: [{ label: "Need", share: step.probability, mark: step.threshold }],
      };
    }
    case "plan": {
      const tasks = step.lookups.map(
        ({ shape, query }) => SHAPES[shape] + (query && ` “${query}”`),
      );
      return {
        name: "Plan",
        says: tasks.join("; "),
        note: step.pick && `Then take the ${step.pick === "most" ? "highest" : "lowest"}.`,
        measures: [{ label: "Likelihood", share: step.probability }],
      };
    }
    case "retrieve":
      return {
        name: "Search",
        says: `“${step.query}” found ${count(step.found, "passage")}`,
        // A trace that 0.1.0 gave has none.
        lines: step.ranking?.map((it, at) => `${at + 1}. ${describeRank(it)}`),
      };
    case "compute":
      return {
        name: "Query",
        says: `“${step.query}” on ${step.source}`,
        note: `${count(step.rows, "row")} met it.`,
        measures: [{ label: "Likelihood", share: step.probability }],
        isBranch: true,
      };
    case "critique": {
      const { relevance, standing, relevant } = step;
      const why =
        relevance < 0.5
          ? "The model judged it irrelevant."
          : "Not relevant enough for its place in the search.";
      const ranked =
        relevance - standing > 0.05 ? [{ label: "For its rank", share: standing }] : [];
      return {
        name: relevant ? "Read" : "Set aside",
        says: placeOf(step),
        note: relevant ? undefined : why,
        measures: [{ label: "Relevance", share: relevance }, ...ranked],
        isBranch: true,
        isDeadEnd: !relevant,
      };
    }
    case "generate": {
      const { text, dropped, score, scores } = step;
      const measures = [
        { label: "Support", share: scores.support },
        { label: "Utility", share: ((scores.utility ?? 0) + 1) / 2 },
      ];
      const note =
        `${VERDICTS[step.support]}, score ${score.toFixed(2)}. ${NEXT[step.next]}`.trim();
      const stage = dropped
        ? withdrawn("Dropped", text, `Dropped: ${DROPPED[dropped]}.`)
        : { name: "Wrote", says: `“${text}”`, note };
      return { ...stage, measures, isBranch: true };
    }
    case "select": {
      const rank = step.among > 1 ? `the best of ${step.among}` : "the only candidate";
      return { name: "Chose", says: `“${step.text}”, ${rank}, score ${step.score.toFixed(2)}` };
    }
    case "check":
    case "compare": {
      const against = step.step === "check" ? "your message" : "the other passage";
      return {
        name: "Checked",
        says: `“${step.text}” against ${against}: ${VERDICTS[step.support].toLowerCase()}`,
        isDeadEnd: step.step === "check" && step.support === "none",
      };
    }
    case "reread":
      return {
        name: "Second reader",
        says: `Reads up to ${count(step.passages, "passage")} by itself`,
      };
    case "withhold":
      return {
        ...withdrawn("Withheld", step.text, "Too unlikely to be right."),
        measures: [{ label: "Confidence", share: step.confidence }],
      };
    case "unavailable":
      return { name: "No answer", says: `${step.origin}: ${step.error}`, isDeadEnd: true };
    case "budget":
      return { name: "Limit", says: `Reached the limit on ${LIMITS[step.limit]}`, isDeadEnd: true };
  }
}

function withdrawn(name: string, says: string, note: string): Stage {
  return { name, says, note, isWithdrawn: true, isDeadEnd: true };
}

function placeOf({ source, heading }: { source: string; heading?: string }): string {
  return [source, heading?.split(" > ").at(-1)].filter(Boolean).join(" · ");
}

function describeRank(ranked: Ranked): string {
  const { named, cosine, keywords, reranker } = ranked;
  const scores = Object.entries({ meaning: cosine, keywords, "cross-encoder": reranker }).flatMap(
    ([name, score]) => (score ? `${name} ${score.toFixed(2)}` : []),
  );
  const reasons = [...(named ? ["named by the question"] : []), ...scores].join(", ");
  return placeOf(ranked) + (reasons && ` (${reasons})`);
}
