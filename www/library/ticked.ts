/** Which documents are asked. */
import { computed } from "@preact/signals";
import type { Filter } from "selfrag";
import { rememberedInTab } from "../storage/settings";
import { libraryId } from "./libraries";
import { documents, held, session } from "./session";
import { documentsById, isNote, standingOfNote } from "./standing";

/** JSON: the ticked documents' ids, by library. */
const ticks = rememberedInTab("ticked");
const byLibrary = computed((): Record<string, string[]> => JSON.parse(ticks.value || "{}"));

/** With none ticked, all are asked. Until the library is open, they are taken to be there. */
export const ticked = computed(() => {
  const ids = byLibrary.value[libraryId.value] ?? [];
  return session.value ? ids.filter((id) => documentsById.value.has(id)) : ids;
});

export function setTicked(ids: string[]): void {
  ticks.value = JSON.stringify({ ...byLibrary.value, [libraryId.value]: [...new Set(ids)] });
}

/** Never a note, since the model's own earlier words are no evidence. */
export function originalsAmong(ids: string[] = []): Filter {
  const wanted = new Set(ids);
  const originals = documents.value.filter(
    (it) => !isNote(it) && (!ids.length || wanted.has(it.id)),
  );
  // Without a filter, a document that is still being added is found too.
  return originals.length === held.value.length ? {} : { document: originals.map(({ id }) => id) };
}

/** The notes whose sources are unchanged. */
export function currentNotes(): string[] {
  return documents.value
    .filter((it) => isNote(it) && standingOfNote(it) === "current")
    .map(({ id }) => id);
}
