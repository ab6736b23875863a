import type { Answer } from "selfrag";

export type Counts = [label: string, count: number][];

/** How often each reflection token was chosen, and how each answer went. */
export function tally(answers: Answer[]): Record<string, Counts> {
  const steps = answers.flatMap(({ trace }) => trace);
  const gates = steps.filter((it) => it.step === "decide");
  const readings = steps.filter((it) => it.step === "critique");
  const drafts = steps.filter((it) => it.step === "generate");
  return {
    Retrieve: countBy(
      [...gates.map((it) => (it.retrieve ? "retrieve" : "reply")), ...drafts.map((it) => it.next)],
      { retrieve: "[Retrieval]", reply: "[No Retrieval]", continue: "[Continue to Use Evidence]" },
    ),
    Relevance: countBy(
      readings.map((it) => (it.relevance >= 0.5 ? "yes" : "no")),
      { yes: "[Relevant]", no: "[Irrelevant]" },
    ),
    Support: countBy(
      drafts.map((it) => it.support),
      {
        full: "[Fully supported]",
        partial: "[Partially supported]",
        none: "[No support / Contradictory]",
      },
    ),
    // The trace has only the expectation, from -1 to 1, so this is the token nearest to it.
    Utility: countBy(
      drafts.map((it) => Math.round(3 + 2 * (it.scores.utility ?? 0))),
      Object.fromEntries([1, 2, 3, 4, 5].map((grade) => [grade, `[Utility:${grade}]`])),
    ),
    "Searches for one question": countBy(
      answers.map(({ stats }) => Math.min(stats.retrievals, 4)),
      { 0: "None", 1: "One", 2: "Two", 3: "Three", 4: "Four or more" },
    ),
    Outcomes: countBy(
      answers.map(({ outcome }) => outcome),
      { answered: "Answered", direct: "Replied directly", not_found: "Not found" },
    ),
  };
}

function countBy(values: (string | number)[], labels: Record<string, string>): Counts {
  return Object.entries(labels).map(([key, label]) => [
    label,
    values.filter((value) => String(value) === key).length,
  ]);
}
