/** What the retrieval pipeline asks of the caller's side. `selfrag-retrieval` has the same types. */
import { invalid } from "./error";
import type { Passage, Place } from "./types";

/** One retrieval. */
export interface Lookup {
  kind: "search" | "eachDocument" | "fallback" | "documents" | "sections" | "around" | "table";
  /** The query or the message. Of a lookup within one document, that document's id. */
  text: string;
  /** How many results, or with `around` how many passages on each side. */
  count: number;
  /** Of a lookup within one document: the source that holds it, and an offset. */
  origin: string;
  start: number;
  /** For `table`: which of the document's. */
  table: number;
}

/** What a lookup found, which is recorded before any model reads it. */
export interface Found {
  kind: "found";
  text: string;
  places: Place[];
  /** Of a table, whose first row stands for all. */
  rows?: number;
}

/** What a source found. */
export interface Results {
  /** Without `vectors`, those of a search are texts of any length. */
  passages: Partial<Passage>[];
  /** End to end, from a source whose passages selfrag cut and embedded. */
  vectors?: number[];
  /** For `documents`: how many it holds. */
  count?: number;
  /** For `table`, unless it keeps no such table. `passages` are then its rows. */
  table?: { name: string; columns: object[] };
  /** Those of each row. */
  cells?: string[][];
}

/** A part of the library. */
export interface Allowed {
  domains: string[];
  /** The labels of the folders that are kept out. */
  barred: string[];
}

/** What a lookup may read. A `Found` is answered with nothing. */
export interface Permit {
  library?: Allowed;
  replies?: (Results & { origin: string })[];
}

/** Under sources, a policy or an audit, the caller's side must permit every lookup. */
export interface Guard extends Allowed {
  /** Tells identities apart, so that none gains time from what another asked. */
  identity: string;
  hasFallback: boolean;
  /** There are sources beside the library, that every search goes to. */
  hasSources: boolean;
}

export type Spot = Pick<Place, "document" | "start" | "origin">;

export function toSpot(place: Spot): Spot {
  const { document, start, origin } = Object(place) as Place;
  if (typeof document !== "string" || !Number.isSafeInteger(start) || start < 0) {
    throw invalid("A place has a document and a start. Give a citation or a passage.");
  }
  // No document is so long, and the module counts in 32 bits.
  return { document, start: Math.min(start, 2 ** 31), origin: String(origin ?? "") };
}
