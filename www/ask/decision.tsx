/** The loop, drawn as it ran for one question. */
import type { ComponentChildren } from "preact";
import type { Answer, Step } from "selfrag";
import { openSource } from "../source/source";
import { Bar } from "../ui/bar";
import { BACKENDS, count, percent, VERDICTS } from "../words";

const DROPPED = {
  unsupported: "the model is not sure enough that the passage supports it",
  declined: "the model found no answer there",
  number_not_in_source: "by rule, since it has a number that the passage lacks",
  says_nothing: "by rule, since it is only a heading, an introduction or the question",
  repeated: "by rule, since it repeats the answer so far",
};
const NEXT = { stop: "", continue: "It reads on in this passage.", retrieve: "It searches again." };
const LIMITS = { tokens: "a sentence's length", sentences: "sentences", retrievals: "searches" };
const OUTCOMES = {
  answered: "Answered from the documents",
  direct: "Replied without the documents",
  not_found: "Found no answer that a passage supports",
};

interface Stage {
  name: string;
  says: ComponentChildren;
  detail?: ComponentChildren;
  isDeadEnd?: boolean;
  /** It concerns one passage, and is drawn as a branch off the main line. */
  isBranch?: boolean;
}

export function Decision({ steps, answer }: { steps: Step[]; answer?: Answer }) {
  const stages = steps.map((step) => describe(step, answer));
  if (answer) {
    const { promptTokens, generatedTokens, backend } = answer.stats;
    const work = `Read ${count(promptTokens, "token")} and wrote ${generatedTokens}, on ${BACKENDS[backend]}.`;
    stages.push({
      name: "End",
      says: OUTCOMES[answer.outcome],
      detail: <p class="note">{work}</p>,
    });
  }
  return (
    <ol class="loop">
      {stages.map(({ name, says, detail, isDeadEnd, isBranch }, index) => (
        <li key={index} class={`${isBranch ? "branch" : ""} ${isDeadEnd ? "dead-end" : ""}`}>
          <p>
            <span class="label">{name}</span> {says}
          </p>
          <div class="detail">{detail}</div>
        </li>
      ))}
    </ol>
  );
}

export function describeActivity(last?: Step): string {
  if (last?.step === "decide" && last.retrieve) return "Searching…";
  if (last?.step === "retrieve") return `Reading what was found for “${last.query}”…`;
  if (last?.step !== "critique") return "Thinking…";
  return last.relevant ? `Writing from ${last.source}…` : "Reading the next passage…";
}

function describe(step: Step, answer?: Answer): Stage {
  switch (step.step) {
    case "decide": {
      const side = step.probability > step.threshold ? "above" : "not above";
      return {
        name: "Gate",
        says: (
          <>
            {step.retrieve ? "Look in the documents" : "Reply directly"}
            <span class="note">
              The need is {side} the threshold of {percent(step.threshold)}.
            </span>
          </>
        ),
        detail: <Bar label="Need" share={step.probability} mark={step.threshold} />,
      };
    }
    case "retrieve":
      return { name: "Search", says: `“${step.query}” found ${count(step.found, "passage")}` };
    case "critique": {
      const passage = answer?.passages[step.passage];
      const place = [step.source, step.heading?.split(" > ").at(-1)].filter(Boolean).join(" · ");
      const open = () => passage && openSource({ ...passage, quote: passage.text });
      return {
        name: step.relevant ? "Read" : "Set aside",
        says: (
          <>
            <button class="link" disabled={!passage} onClick={open}>
              {place}
            </button>
            {!step.relevant && (
              <span class="note">
                {step.relevance < 0.5
                  ? "The model judged it irrelevant."
                  : "Not relevant enough for its place in the search."}
              </span>
            )}
          </>
        ),
        detail: (
          <>
            <Bar label="Relevance" share={step.relevance} />
            {step.relevance - step.standing > 0.05 && (
              <Bar label="For its rank" share={step.standing} />
            )}
          </>
        ),
        isBranch: true,
        isDeadEnd: !step.relevant,
      };
    }
    case "generate": {
      const { support, utility = 0 } = step.scores;
      return {
        name: step.dropped ? "Dropped" : "Wrote",
        says: (
          <>
            {step.dropped ? <del>{step.text}</del> : `“${step.text}”`}
            <span class="note">
              {step.dropped
                ? `Dropped: ${DROPPED[step.dropped]}.`
                : `${VERDICTS[step.support]}, score ${step.score.toFixed(2)}. ${NEXT[step.next]}`}
            </span>
          </>
        ),
        detail: (
          <>
            <Bar label="Support" share={support} />
            <Bar label="Utility" share={(utility + 1) / 2} />
          </>
        ),
        isBranch: true,
        isDeadEnd: Boolean(step.dropped),
      };
    }
    case "select": {
      const rank = step.among > 1 ? `the best of ${step.among}` : "the only candidate";
      return { name: "Chose", says: `“${step.text}”, ${rank}, score ${step.score.toFixed(2)}` };
    }
    case "check":
    case "compare": {
      const against = step.step === "check" ? "your message" : "the other document";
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
        name: "Withheld",
        says: (
          <>
            <del>{step.text}</del>
            <span class="note">Too unlikely to be right.</span>
          </>
        ),
        detail: <Bar label="Confidence" share={step.confidence} />,
        isDeadEnd: true,
      };
    case "unavailable":
      return { name: "No answer", says: `${step.origin}: ${step.error}`, isDeadEnd: true };
    case "budget":
      return { name: "Limit", says: `Reached the limit on ${LIMITS[step.limit]}`, isDeadEnd: true };
  }
}
