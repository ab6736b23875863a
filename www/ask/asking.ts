/** The one question that is being answered. */
import { batch, signal } from "@preact/signals";
import {
  type Answer,
  type AskOptions,
  DOUBTS,
  layOut,
  type RunEvent,
  type SelfRag,
  SelfRagError,
  type Sentence,
} from "selfrag";
import { GUESS, listed, noAnswerFor } from "../../pkg/src/presentation/wording";
import { awaited, jobs } from "../adding/queue";
import { libraries, libraryId } from "../library/libraries";
import { refresh, session, whenOpen } from "../library/session";
import { documentsById, standingOf } from "../library/standing";
import { currentNotes, originalsAmong, ticked } from "../library/ticked";
import {
  addTurn,
  changeTurn,
  chosenConversation,
  loadTurns,
  thread,
  turns,
} from "../library/turns";
import type { Controls, Turn } from "../storage/schema";
import { afterTab, newId, TAB } from "../storage/tabs";
import { announce, warn } from "../ui/notices";
import { until } from "../until";
import { labelOf, messageOf } from "../words";

export const running = signal<{ turn: string; stopping: AbortController }>();
export const events = signal<RunEvent[]>([]);

export function stop(): void {
  running.peek()?.stopping.abort();
}

libraryId.subscribe((now) => {
  const turn = turns.value.find(({ id }) => id === running.value?.turn);
  const left = libraries.value.find(({ id }) => id === turn?.library);
  if (!turn || !left) return stop();
  // Files that are dropped before the model is here are what an early question is about.
  if (turn.pending?.isEarly && awaited.value > 0 && !left.questions?.includes(turn.question)) {
    return void changeTurn(turn.id, { library: now, ticked: [] });
  }
  stop();
  if (!turn.answer)
    warn(`“${turn.question}” was not answered. It is in “${left.name}”, to ask again.`);
});

export function ask(question: string): void {
  const id = newId();
  // The settings that were last changed or used hold, in whichever turn that was.
  const latest = thread.value.toSorted((a, b) => (a.tuned ?? a.time) - (b.tuned ?? b.time)).at(-1);
  const turn: Turn = {
    id,
    conversation: latest?.conversation ?? id,
    library: libraryId.value,
    time: Date.now(),
    question,
    controls: latest?.controls ?? {},
    ticked: ticked.value,
  };
  batch(() => {
    chosenConversation.value = turn.conversation;
    void addTurn(turn);
    void answer(turn);
  });
}

/** An earlier answer to the turn stays until the new one is whole. */
export async function answer(turn: Turn, controls?: Controls): Promise<void> {
  stop();
  const stopping = new AbortController();
  const { signal } = stopping;
  running.value = { turn: turn.id, stopping };
  events.value = [];
  const isEarly = !session.value;
  if (!turn.answer) void changeTurn(turn.id, { error: undefined, pending: { tab: TAB, isEarly } });
  announce("Thinking…");

  let ending: Partial<Turn>;
  try {
    if (isEarly) {
      await until(() => session.value && awaited.value === 0, signal);
      if (!turn.answer) void changeTurn(turn.id, { pending: { tab: TAB, isEarly: false } });
    }
    await refresh();
    const { rag } = await whenOpen(signal);
    const unread = jobs.value.length;
    const options = { ...(controls ?? turn.controls), history: historyOf(turn), signal };
    const answer = await askDocumentsThenNotes(rag, turn, options);
    const cited = answer.sentences.flatMap((it) => it.citations.map(({ document }) => document));
    const outdated = cited.filter((id) => documentsById.value.get(id)?.outdated);
    ending = {
      answer,
      unread,
      outdated,
      ticked: turn.ticked,
      ...(controls && { controls, tuned: Date.now() }),
    };
    announce(spoken(answer));
  } catch (error) {
    const isStopped = signal.aborted || (error instanceof SelfRagError && error.code === "closed");
    const isOwn = running.value?.stopping === stopping;
    ending = isStopped
      ? { sentences: isOwn ? sentencesIn(events.value) : [] }
      : { error: messageOf(error) };
    announce(ending.error ?? "Stopped.");
  }
  batch(() => {
    const isOvertaken = running.value?.turn === turn.id && running.value.stopping !== stopping;
    if (!isOvertaken) void changeTurn(turn.id, { error: undefined, pending: undefined, ...ending });
    if (running.value?.stopping === stopping) running.value = undefined;
  });
  // The back end changes if the GPU fails.
  await refresh();
}

/** A note is read only where the documents give no answer, so it never outranks its source. */
async function askDocumentsThenNotes(rag: SelfRag, turn: Turn, options: AskOptions) {
  const run = rag.ask(turn.question, { ...options, filter: originalsAmong(turn.ticked) });
  for await (const event of run) {
    if (!options.signal?.aborted) events.value = [...events.value, event];
  }
  const answer = await run.answer;
  const notes = turn.ticked?.length ? [] : currentNotes();
  if (answer.outcome !== "not_found" || answer.reason || notes.length === 0) return answer;
  const noted = await rag.ask(turn.question, { ...options, filter: { document: notes } }).answer;
  return noted.outcome === "answered" ? withoutTick(noted) : answer;
}

/** For an answer that no document vouches for. */
function withoutTick(answer: Answer): Answer {
  const sentences = answer.sentences.map((it): Sentence => {
    return { ...it, sure: false, support: it.support === "full" ? "partial" : it.support };
  });
  return { ...answer, sure: false, sentences };
}

export function sentencesIn(happened: RunEvent[]): Sentence[] {
  return happened.filter((it) => it.type === "sentence");
}

function spoken(answer: Answer): string {
  const { doubts, points, unanswered } = layOut(answer);
  const said = points.flatMap(({ sentence, label, statement, hasVerdict, quotes, guess }) => [
    label,
    statement ?? (quotes.map(({ citation }) => citation.quote).join(" ") || `${GUESS} ${guess}`),
    hasVerdict && `(${labelOf(sentence)})`,
  ]);
  const missing = unanswered.length > 0 && noAnswerFor(listed(unanswered));
  const words = [...doubts.map((it) => DOUBTS[it]), ...said, missing];
  return words.filter(Boolean).join(" ") || answer.text;
}

/** Without the words of answers whose sources have since changed or gone. */
function historyOf({ id, conversation, time }: Turn): AskOptions["history"] {
  const { library } = turns.value.find((it) => it.id === id) ?? {};
  return turns.value.flatMap(({ question, answer, ...it }) => {
    if (it.library !== library || it.conversation !== conversation) return [];
    if (it.time >= time || !answer) return [];
    const isCurrent = standingOf(answer.sentences.flatMap((it) => it.citations)) === "current";
    const reply = isCurrent ? [{ role: "assistant" as const, content: answer.text }] : [];
    return [{ role: "user" as const, content: question }, ...reply];
  });
}

const watched = new Set([TAB]);

/** Takes over the question on show that waited for the model in a tab that has gone. */
export function inheritQuestions(): void {
  for (const tab of turns.value.flatMap(({ pending }) => pending?.tab ?? [])) {
    if (watched.has(tab)) continue;
    watched.add(tab);
    afterTab(tab, async () => {
      await loadTurns();
      for (const turn of turns.value.filter(({ pending }) => pending?.tab === tab)) {
        const isWanted = turn.pending?.isEarly && thread.value.includes(turn) && !running.value;
        if (isWanted) void answer(turn);
        else await changeTurn(turn.id, { pending: undefined });
      }
    }).catch(() => undefined);
  }
}
