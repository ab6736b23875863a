import type { Lookup, Results } from "../../lookup";
import type { Filter, Identity } from "../../types";

export interface Query {
  text: string;
  /** The question that it was written from, which may name what it leaves out. */
  message?: string;
  count: number;
  /** Given to a connector that `needsVectors`. */
  vector?: Float32Array;
  /** The best of each document are wanted, if it can tell them. */
  isForEach: boolean;
}

/** On whose behalf a source is asked, and what they may read of it. */
export interface Visit {
  identity: Identity;
  domains: string[];
  /** The labels of the folders that they may not read. */
  barred: string[];
  filter: Omit<Filter, "domain">;
  /** What made the queries' vectors. */
  embedder: string;
  token?: string;
  signal: AbortSignal;
}

/** These go by where a passage stands, and not by what it says. */
export function isByPosition({ kind }: Lookup): boolean {
  return ["documents", "sections", "around", "table"].includes(kind);
}

/** One kind of source. */
export interface Connector {
  needsVectors?: boolean;
  domains(): Promise<string[]>;
  /** The results of each query of a batch. */
  search(queries: Query[], visit: Visit): Promise<Results[]>;
  /** For a source that holds whole documents. */
  read?(lookup: Lookup, visit: Visit): Promise<Results>;
  close?(): Promise<void>;
}
