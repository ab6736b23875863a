/** The host of the retrieval pipeline: it gives permission, other sources' results, and vectors. */
import { raceSignal } from "race-signal";
import type { Guard, Lookup } from "../lookup";
import type { Inquiring } from "../protocol";
import type { Filter, Passage, Place } from "../types";
import { toScope } from "./library/records";
import type { Shelf } from "./library/shelf";
import type { Pause } from "./pace";

export interface Scoped {
  filter?: Filter;
  guard?: Guard;
}

export function sourcesOf(shelf: Shelf, { filter, guard }: Scoped, call: Inquiring, pause: Pause) {
  const { identity, hasSources = false, hasFallback = false } = guard ?? {};
  const scope = toScope(filter);
  const known = guard ? { ...scope, domains: guard.domains, barred: guard.barred } : scope;
  const record = (text: string, places: Place[], rows?: number) =>
    call.lookUp({ kind: "found", text, places, rows });
  return {
    identity,
    caller: { filter: known, hasSources, hasFallback },
    async permit(lookup: Lookup) {
      const { library, replies = [] } = guard ? await call.lookUp(lookup) : { library: scope };
      if (library && lookup.kind !== "around") {
        await raceSignal(shelf.backlog.upgrade(), call.signal);
      }
      return { library: library && { ...scope, ...library }, replies };
    },
    record: guard && record,
    embedQuery: (query: string) => shelf.embedding.query(query),
    embedPassages: (texts: string[]) => shelf.embedding.passages(texts, pause),
  };
}

/** Gives the caller's own text for every query. */
export function onlyText(passage: Partial<Passage>) {
  return {
    caller: {},
    permit: async () => ({ replies: [{ passages: [passage] }] }),
    embedQuery: async () => new Float32Array(),
  };
}
