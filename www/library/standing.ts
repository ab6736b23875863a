/** Whether what an answer or a note rests on is still in the library, as it was. */
import { computed } from "@preact/signals";
import type { DocumentInfo, Place } from "selfrag";
import { documents, session } from "./session";
import { turns } from "./turns";

export type Basis = Pick<Place, "document" | "version">;
/** It is `unknown` until the library is open. */
export type Standing = "current" | "unknown" | "changed" | "removed";

/** An answer that is kept as a document. Its id marks it, in an export and in old citations too. */
export const NOTE_PREFIX = "generated-note:";

export const documentsById = computed(() => new Map(documents.value.map((it) => [it.id, it])));

export function isNote({ id }: Pick<DocumentInfo, "id">): boolean {
  return id.startsWith(NOTE_PREFIX);
}

/** The worst among them. */
export function standingOf(bases: Basis[]): Standing {
  const all = bases.map(standingOfOne);
  return (["removed", "changed", "unknown"] as const).find((it) => all.includes(it)) ?? "current";
}

/** A note that cannot say what it rests on is not trusted. */
export function standingOfNote({ id, metadata }: DocumentInfo): Standing {
  // The first notes did not record it, but the turns that they were made of did.
  const made = () => turns.value.find((it) => NOTE_PREFIX + it.id === id)?.answer?.sentences;
  const bases = (metadata.restsOn as Basis[] | undefined) ?? made()?.flatMap((it) => it.citations);
  const isSound = Array.isArray(bases) && !bases.some((it) => isNote({ id: String(it?.document) }));
  return isSound ? standingOf(bases) : "changed";
}

function standingOfOne({ document, version }: Basis): Standing {
  if (!session.value) return "unknown";
  const now = documentsById.value.get(document);
  if (!now) return "removed";
  if (now.version !== version) return "changed";
  return isNote(now) ? standingOfNote(now) : "current";
}
