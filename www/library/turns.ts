/** Conversations. Each turn is a record of its own, so two tabs never overwrite one another. */
import { computed, signal } from "@preact/signals";
import { database, writeFor } from "../storage/records";
import type { Turn } from "../storage/schema";
import { remembered } from "../storage/settings";
import { tellTabs } from "../storage/tabs";
import { warn } from "../ui/notices";
import { messageOf } from "../words";
import { libraryId } from "./libraries";

const stored = signal<Turn[]>([]);
/** This tab's changes that are being saved, or could not be. */
const unsaved = signal<Turn[]>([]);
export const chosenConversation = remembered("conversation");

/** Oldest first. */
export const turns = computed(() => {
  const latest = new Map([...stored.value, ...unsaved.value].map((it) => [it.id, it]));
  return [...latest.values()].sort((a, b) => a.time - b.time);
});

/** The open library's, latest first. */
export const conversations = computed(() => {
  const grouped = new Map<string, [Turn, ...Turn[]]>();
  for (const turn of turns.value.filter((it) => it.library === libraryId.value)) {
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
  stored.value = await (await database).getAll("turns");
}

export function addTurn(turn: Turn): Promise<void> {
  return save(turn, () => turn);
}

/** Does nothing to a turn that has been deleted, in this tab or another. */
export async function changeTurn(id: string, change: Partial<Turn>): Promise<void> {
  const shown = turns.value.find((it) => it.id === id);
  if (shown) await save({ ...shown, ...change }, (now) => now && { ...now, ...change });
}

async function save(shown: Turn, revise: (now?: Turn) => Turn | undefined): Promise<void> {
  const { id, library } = shown;
  unsaved.value = [...unsaved.value.filter((it) => it.id !== id), shown];
  try {
    let saved: Turn | undefined;
    await writeFor(library, ["turns"], async (writing) => {
      const store = writing.objectStore("turns");
      saved = revise(await store.get(id));
      if (saved) await store.put(saved);
    });
    stored.value = stored.value.filter((it) => it.id !== id).concat(saved ?? []);
    unsaved.value = unsaved.value.filter((it) => it !== shown);
    tellTabs("turns");
  } catch (error) {
    warn(`This conversation could not be saved: ${messageOf(error)}`);
  }
}

export async function deleteConversation({ library, conversation }: Turn): Promise<void> {
  const isDoomed = (it: Turn) => it.library === library && it.conversation === conversation;
  unsaved.value = unsaved.value.filter((it) => !isDoomed(it));
  const { store, done } = (await database).transaction("turns", "readwrite");
  const doomed = (await store.getAll()).filter(isDoomed);
  await Promise.all([...doomed.map(({ id }) => store.delete(id)), done]);
  tellTabs("turns");
  await loadTurns();
}
