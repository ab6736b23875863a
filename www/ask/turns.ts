/** Conversations. Each turn is a record of its own, so two tabs never overwrite one another. */
import { computed, signal } from "@preact/signals";
import type { Answer, AskOptions, Sentence } from "selfrag";
import { library } from "../library/libraries";
import { database, remembered } from "../records";
import { warn } from "../ui/notices";
import { messageOf } from "../words";

export type Controls = Pick<AskOptions, "threshold" | "weights" | "keepUnsupported">;

export interface Turn {
  id: string;
  conversation: string;
  library: string;
  time: number;
  question: string;
  controls: Controls;
  /** Missing if it failed, was stopped, or the page closed first. */
  answer?: Answer;
  error?: string;
  /** What was verified before it was stopped. */
  sentences?: Sentence[];
  /** How many documents were still being added when it was asked. */
  unread?: number;
}

/** Oldest first. */
export const turns = signal<Turn[]>([]);
export const chosenConversation = remembered("conversation");

/** The open library's, latest first. */
export const conversations = computed(() => {
  const grouped = new Map<string, [Turn, ...Turn[]]>();
  for (const turn of turns.value.filter((it) => it.library === library.value.id)) {
    const earlier = grouped.get(turn.conversation);
    grouped.delete(turn.conversation);
    grouped.set(turn.conversation, earlier ? [...earlier, turn] : [turn]);
  }
  return [...grouped.values()].reverse();
});

export const thread = computed<Turn[]>(
  () => conversations.value.find(([it]) => it.conversation === chosenConversation.value) ?? [],
);

export async function loadTurns(): Promise<void> {
  turns.value = (await (await database).getAll("turns")).sort((a, b) => a.time - b.time);
}

export async function saveTurn(turn: Turn): Promise<void> {
  const others = turns.value.filter(({ id }) => id !== turn.id);
  turns.value = [...others, turn].sort((a, b) => a.time - b.time);
  try {
    await (await database).put("turns", turn);
  } catch (error) {
    warn(`This conversation could not be saved: ${messageOf(error)}`);
  }
}

export async function deleteTurns(isDoomed: (turn: Turn) => boolean): Promise<void> {
  turns.value = turns.value.filter((turn) => !isDoomed(turn));
  const { store, done } = (await database).transaction("turns", "readwrite");
  const doomed = (await store.getAll()).filter(isDoomed);
  await Promise.all([...doomed.map(({ id }) => store.delete(id)), done]);
}
