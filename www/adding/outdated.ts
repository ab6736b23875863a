/** Documents that an older importer read, and may have misread. */
import { computed, signal } from "@preact/signals";
import type { DocumentInfo } from "selfrag";
import { isUsers, library } from "../library/libraries";
import { findOriginal } from "../library/originals";
import { documents, type Session, session } from "../library/session";
import { isNote } from "../library/standing";
import { type Chore, enqueueChores, jobs } from "./queue";

const searched = signal<Session>();

/** Those that only the user can bring up to date. */
export const wanted = computed(() => {
  if (searched.value !== session.value || jobs.value.length > 0) return [];
  return documents.value.filter(isOutdated);
});

export function isOutdated(document: DocumentInfo): boolean {
  return document.outdated && !isNote(document) && isUsers(library.value);
}

export async function readOutdatedAgain(opened: Session): Promise<void> {
  const chores: Chore[] = [];
  for (const document of documents.value.filter(isOutdated)) {
    const content = await findOriginal(opened.library, document).catch(() => undefined);
    const { id, source: name, version: only } = document;
    if (content) chores.push({ addition: { id, name, content, only } });
  }
  if (opened.signal.aborted) return;
  enqueueChores(chores);
  searched.value = opened;
}
