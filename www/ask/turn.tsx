import { useSignal } from "@preact/signals";
import type { Answer, RunEvent } from "selfrag";
import { library } from "../library/libraries";
import { isNote, keepNote, noteId } from "../library/notes";
import { documents, phase } from "../model/session";
import { Icon } from "../ui/icon";
import { count, seconds } from "../words";
import { answer as askAgain, events, running } from "./asking";
import { Sliders } from "./controls";
import { Decision, describeActivity } from "./decision";
import { Nearest, SentenceCard } from "./evidence";
import type { Turn } from "./turns";

/** One question, with its answer as far as it has come. */
export function TurnCard({ turn }: { turn: Turn }) {
  const { question, answer, error } = turn;
  const live = running.value?.turn === turn.id ? events.value : undefined;
  const sentences =
    answer?.sentences ?? live?.filter((it) => it.type === "sentence") ?? turn.sentences ?? [];
  const steps = answer?.trace ?? live?.filter((it) => it.type === "step") ?? [];
  const isOpen = useSignal(false);

  return (
    <article class="turn" aria-busy={Boolean(live)}>
      <h2>{question}</h2>
      <div class={live && answer ? "result stale" : "result"}>
        {sentences.map((sentence, index) => (
          <SentenceCard key={index} {...sentence} />
        ))}
        {answer && <Remarks answer={answer} unread={turn.unread} />}
        {live && !answer && <Activity events={live} />}
        {!live && (error || !answer) && (
          <div class={error ? "row error" : "row"}>
            <p>{error ?? "Stopped."}</p>
            <button onClick={() => askAgain(turn)}>Ask again</button>
          </div>
        )}
      </div>
      {steps.length > 0 && (
        <div class="aftermath">
          <details onToggle={({ currentTarget }) => (isOpen.value = currentTarget.open)}>
            <summary>
              How it decided
              {answer && ` · ${seconds(answer.stats.ms)}`}
              {Object.keys(turn.controls).length > 0 && " · your settings"}
            </summary>
            {isOpen.value && (
              <div class="card decision">
                <Decision steps={steps} answer={answer} />
                {answer && <Sliders turn={turn} isBusy={Boolean(live)} />}
              </div>
            )}
          </details>
          {answer?.outcome === "answered" && <NoteButton turn={turn} answer={answer} />}
        </div>
      )}
    </article>
  );
}

function Activity({ events }: { events: RunEvent[] }) {
  const last = events.at(-1);
  const waiting = {
    choosing: "Choose a model above, and this is answered as soon as it is here.",
    loading: "Waiting for the model…",
    failed: "Waiting for the model…",
    ready: describeActivity(events.findLast((it) => it.type === "step")),
  };
  return (
    <p class="activity">
      {last?.type === "draft" ? (
        `Draft: ${last.text}`
      ) : last?.type === "retract" ? (
        <span>
          Withdrawn: <del>{last.text}</del>
        </span>
      ) : (
        waiting[phase.value.name]
      )}
    </p>
  );
}

function Remarks({ answer, unread }: { answer: Answer; unread?: number }) {
  const citations = answer.sentences.flatMap((it) => it.citations);
  const remarks = [
    answer.conflict && "These documents disagree. Check which of them applies.",
    answer.stop === "budget" && "The answer reached a limit, and may be incomplete.",
    citations.some(({ document }) => isNote({ id: document })) &&
      "This rests on a generated note, not on an original document.",
    unread && `${count(unread, "document")} had yet to be added when you asked.`,
  ];
  return (
    <>
      {answer.outcome === "not_found" && <Nearest {...answer} />}
      {remarks.filter(Boolean).map((remark) => (
        <p key={remark} class="remark">
          {remark}
        </p>
      ))}
    </>
  );
}

function NoteButton({ turn, answer }: { turn: Turn; answer: Answer }) {
  if (library.value.kind === "site") return null;
  const isKept = documents.value.some(({ id }) => id === noteId(turn.id));
  return (
    <button
      class="quiet"
      aria-disabled={isKept}
      onClick={() => isKept || keepNote(turn.id, turn.question, answer)}
    >
      <Icon name={isKept ? "full" : "note"} /> {isKept ? "Kept as a note" : "Keep as a note"}
    </button>
  );
}
