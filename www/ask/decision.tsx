/** The loop, drawn as it ran for one question. */
import type { Answer, Step } from "selfrag";
import { describeStep, type Stage } from "../../pkg/src/presentation/steps";
import { openSource } from "../source/source";
import { Bar } from "../ui/bar";
import { BACKENDS, count } from "../words";

const OUTCOMES = {
  answered: "Answered from the documents",
  direct: "Replied without the documents",
  not_found: "Found no answer that a passage supports",
};

export function Decision({ steps, answer }: { steps: Step[]; answer?: Answer }) {
  return (
    <ol class="loop">
      {steps.map((step, index) => (
        <StageItem
          key={index}
          stage={describeStep(step)}
          passage={step.step === "critique" ? answer?.passages[step.passage] : undefined}
        />
      ))}
      {answer && <StageItem stage={endOf(answer)} />}
    </ol>
  );
}

function endOf({ outcome, stats }: Answer): Stage {
  const { promptTokens, generatedTokens, backend } = stats;
  const note = `Read ${count(promptTokens, "token")} and wrote ${generatedTokens}, on ${BACKENDS[backend]}.`;
  return { name: "End", says: OUTCOMES[outcome], note };
}

function StageItem({ stage, passage }: { stage: Stage; passage?: Answer["passages"][number] }) {
  const { name, says, note, lines = [], measures = [], isWithdrawn, isDeadEnd, isBranch } = stage;
  const words = isWithdrawn ? <del>{says}</del> : says;
  return (
    <li class={`${isBranch ? "branch" : ""} ${isDeadEnd ? "dead-end" : ""}`}>
      <p>
        <span class="label">{name}</span>{" "}
        {passage ? (
          <button class="link" onClick={() => openSource({ ...passage, quote: passage.text })}>
            {says}
          </button>
        ) : (
          words
        )}
        {note && <span class="note">{note}</span>}
      </p>
      <div class="detail">
        {measures.map((measure) => (
          <Bar key={measure.label} {...measure} />
        ))}
        {lines.length > 0 && (
          <details class="fold">
            <summary>Their order</summary>
            {lines.map((line) => (
              <p key={line} class="note">
                {line}
              </p>
            ))}
          </details>
        )}
      </div>
    </li>
  );
}

export function describeActivity(last?: Step): string {
  if (last?.step === "plan" || (last?.step === "decide" && last.retrieve)) return "Searching…";
  if (last?.step === "retrieve") return `Reading what was found for “${last.query}”…`;
  if (last?.step === "compute") return `Computing over ${last.source}…`;
  if (last?.step !== "critique") return "Thinking…";
  return last.relevant ? `Writing from ${last.source}…` : "Reading the next passage…";
}
