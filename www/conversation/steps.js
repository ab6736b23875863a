/** @import { Step } from "../selfrag/index.js" */
import { element } from "../dom.js";
import { count, percent, VERDICTS } from "../words.js";

const DROPPED = {
  unsupported: "the passage does not support it",
  declined: "the model found no answer there",
  number_not_in_source: "it has a number that the passage lacks",
  repeated: "it repeats the answer so far",
};

const LIMITS = { tokens: "a sentence's length", sentences: "sentences", retrievals: "searches" };

/**
 * One step of the loop in plain words, with the model's figure for it.
 * @param {Step} step
 */
export function stepRow(step) {
  const { text, figure = "", isDeadEnd } = describe(step);
  const cells = [element("span", "", text), " ", element("span", "figure", figure)];
  return element("li", isDeadEnd ? "dead-end" : "", ...cells);
}

/**
 * @param {Step} step
 * @returns {{ text: string, figure?: string, isDeadEnd?: boolean }}
 */
function describe(step) {
  switch (step.step) {
    case "decide":
      return {
        text: step.retrieve ? "Decided to look in your documents" : "Decided to reply directly",
        figure: `${percent(step.probability)} for looking`,
      };
    case "retrieve":
      return { text: `Searched for “${step.query}”`, figure: count(step.found, "passage") };
    case "critique": {
      const place = step.heading ? `“${step.heading.split(" > ").at(-1)}” in ` : "";
      return {
        text: `${step.relevant ? "Read" : "Set aside"} ${place}${step.source}`,
        figure: `${percent(step.relevance)} relevant`,
        isDeadEnd: !step.relevant,
      };
    }
    case "generate":
      return {
        text: step.dropped
          ? `Dropped “${step.text}”: ${DROPPED[step.dropped]}`
          : `Wrote “${step.text}” and judged it ${VERDICTS[step.support].label.toLowerCase()}`,
        figure: `${percent(step.scores.support)} support`,
        isDeadEnd: Boolean(step.dropped),
      };
    case "select":
      return {
        text:
          step.among > 1
            ? `Chose “${step.text}”, the best of ${step.among}`
            : `Kept “${step.text}”`,
        figure: `score ${step.score.toFixed(2)}`,
      };
    case "check":
      return {
        text: `Checked “${step.text}” against your message`,
        figure: VERDICTS[step.support].label.toLowerCase(),
        isDeadEnd: step.support === "none",
      };
    case "compare":
      return {
        text: `Checked “${step.text}” against the other document`,
        figure: VERDICTS[step.support].label.toLowerCase(),
      };
    case "budget":
      return { text: `Reached the limit on ${LIMITS[step.limit]}`, isDeadEnd: true };
  }
}
