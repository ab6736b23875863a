/** The one question that is being answered. */
import { batch, computed, signal } from "@preact/signals";
import { type RunEvent, SelfRagError } from "selfrag";
import { additions } from "../library/additions";
import { library } from "../library/libraries";
import { refresh, session, until, whenOpen } from "../model/session";
import { announce } from "../ui/notices";
import { messageOf, VERDICTS } from "../words";
import { chosenConversation, type Controls, saveTurn, thread, type Turn, turns } from "./turns";

export const running = signal<{ turn: string; stopping: AbortController }>();
export const events = signal<RunEvent[]>([]);

export function stop(): void {
  running.peek()?.stopping.abort();
}

computed(() => library.value.id).subscribe(stop);

export function ask(question: string): void {
  const last = thread.value.at(-1);
  const turn: Turn = {
    // `randomUUID` is missing on an insecure page, which must get as far as saying so.
    id: crypto.getRandomValues(new Uint32Array(3)).join("-"),
    conversation: last?.conversation ?? "",
    library: library.value.id,
    time: Date.now(),
    question,
    controls: last?.controls ?? {},
  };
  turn.conversation ||= turn.id;
  batch(() => {
    chosenConversation.value = turn.conversation;
    void answer(turn);
  });
}

/** An earlier answer to the turn stays until the new one is whole. */
export async function answer(turn: Turn, controls: Controls = turn.controls): Promise<void> {
  stop();
  const stopping = new AbortController();
  const { signal } = stopping;
  running.value = { turn: turn.id, stopping };
  events.value = [];
  if (!turn.answer) void saveTurn({ ...turn, error: undefined });
  announce("Thinking…");

  let ending: Partial<Turn>;
  const sentences: Turn["sentences"] = [];
  try {
    // Files that were dropped during the load are what an early question is about.
    if (!session.value) await until(() => session.value && !additions.value.length, signal);
    const { rag } = await whenOpen(signal);
    const unread = additions.value.length;
    const run = rag.ask(turn.question, { ...controls, history: historyOf(turn), signal });
    for await (const event of run) {
      if (event.type === "sentence") sentences.push(event);
      if (!signal.aborted) events.value = [...events.value, event];
    }
    const answer = await run.answer;
    ending = { answer, controls, unread };
    const said = answer.sentences.map((it) => `${it.text} (${VERDICTS[it.support]})`);
    announce(said.join(" ") || answer.text);
  } catch (error) {
    const isStopped = signal.aborted || (error instanceof SelfRagError && error.code === "closed");
    ending = isStopped ? { sentences } : { error: messageOf(error) };
    announce(ending.error ?? "Stopped.");
  }
  batch(() => {
    // Its conversation may have been deleted meanwhile.
    const kept = turns.value.find(({ id }) => id === turn.id);
    if (kept) void saveTurn({ ...kept, error: undefined, ...ending });
    if (running.value?.stopping === stopping) running.value = undefined;
  });
  // The back end changes if the GPU fails.
  await refresh();
}

function historyOf({ conversation, time }: Turn) {
  return turns.value.flatMap(({ question, answer, ...it }) =>
    it.conversation === conversation && it.time < time && answer
      ? [
          { role: "user" as const, content: question },
          { role: "assistant" as const, content: answer.text },
        ]
      : [],
  );
}
