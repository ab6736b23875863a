import { useSignal } from "@preact/signals";
import { type Answer, CONFLICT, CUT_SHORT, layOut, type RunEvent, type Sentence } from "selfrag";
import { library } from "../library/libraries";
import { phase } from "../library/session";
import { documentsById, isNote, standingOfNote } from "../library/standing";
import { ticked } from "../library/ticked";
import type { Turn } from "../storage/schema";
import { TAB } from "../storage/tabs";
import { Icon } from "../ui/icon";
import { count, seconds } from "../words";
import { answer as askAgain, events, running, sentencesIn } from "./asking";
import { Sliders } from "./controls";
import { Decision, describeActivity } from "./decision";
import { AnswerCard, Decline } from "./evidence";
import { keepNote, noteId } from "./notes";
import { isStale, remarksOn } from "./remarks";

/** One question, with its answer as far as it has come. */
export function TurnCard({ turn }: { turn: Turn }) {
  const { question, answer, error } = turn;
  const live = running.value?.turn === turn.id ? events.value : undefined;
  const sentences = answer?.sentences ?? (live && sentencesIn(live)) ?? turn.sentences ?? [];
  const isElsewhere = turn.pending !== undefined && turn.pending.tab !== TAB;
  const steps = answer?.trace ?? live?.filter((it) => it.type === "step") ?? [];
  const isOpen = useSignal(false);

  return (
    <article class="turn" aria-busy={Boolean(live) || isElsewhere} tabIndex={-1}>
      <h2>{question}</h2>
      <div class={live && answer ? "result stale" : "result"}>
        <AnswerCard layout={layOut(answer ?? soFar(sentences))} outdated={turn.outdated} />
        {answer && <Remarks turn={turn} answer={answer} />}
        {live && !answer && <Activity events={live} />}
        {isElsewhere && <p class="activity">Being answered in another tab…</p>}
        {!live && !isElsewhere && (error || !answer) && (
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
              {turn.ticked?.length ? ` · ${count(turn.ticked.length, "ticked document")}` : ""}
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

/** Sentences whose answer is not whole yet, or was stopped. */
function soFar(sentences: Sentence[]) {
  const sure = sentences.every((it) => it.sure || it.support === "unchecked");
  return { outcome: "answered" as const, sure, sentences };
}

function Activity({ events }: { events: RunEvent[] }) {
  const last = events.at(-1);
  const waiting = {
    choosing: "Choose a model above, and this is answered as soon as it is here.",
    starting: "Waiting for the model…",
    loading: "Waiting for the model…",
    failed: "Waiting for the model…",
    ready: describeActivity(events.findLast((it) => it.type === "step")),
  };
  return (
    <p class="activity">
      {last?.type === "draft" ? (
        `Unchecked draft: ${last.text}`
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

function Remarks({ turn, answer }: { turn: Turn; answer: Answer }) {
  const remarks = [
    ...(answer.conflict ? [`${CONFLICT} Check which of them applies.`] : []),
    ...(answer.stop === "budget" ? [CUT_SHORT] : []),
    ...remarksOn(turn),
  ];
  return (
    <>
      {answer.outcome === "not_found" && <Decline answer={answer} />}
      {remarks.map((remark) => (
        <p key={remark} class="remark">
          {remark}
        </p>
      ))}
      {isStale(turn) && (
        <div class="buttons">
          <button onClick={() => askAgain({ ...turn, ticked: ticked.value })}>Ask again</button>
        </div>
      )}
    </>
  );
}

function NoteButton({ turn, answer }: { turn: Turn; answer: Answer }) {
  const isOfNote = answer.sentences.some((it) =>
    it.citations.some((it) => isNote({ id: it.document })),
  );
  if (library.value.kind === "site" || isOfNote || isStale(turn)) return null;
  const note = documentsById.value.get(noteId(turn.id));
  const isKept = note !== undefined && standingOfNote(note) === "current";
  return (
    <button
      class="quiet"
      aria-disabled={isKept}
      onClick={() => isKept || keepNote(turn.id, turn.question, answer)}
    >
      <Icon name="note" /> {isKept ? "Kept as a note" : "Keep as a note"}
    </button>
  );
}
