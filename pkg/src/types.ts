import type * as Core from "./generated.js";
import type { Place } from "./generated.js";

export type {
  Citation,
  Computed,
  Finding,
  Lookup,
  Place,
  Ranked,
  Scores,
  Sentence,
  Support,
} from "./generated.js";

export interface Passage extends Place {
  text: string;
  /** How well it matches the query: its cosine, plus a share for its keywords. */
  score: number;
  /** It is a table's row, written as `Header: value; Header: value`. */
  row?: true;
}

/** A source that did not answer. */
export interface SourceFailure {
  origin: string;
  error: string;
}

/** One step of the loop. `passage` is an index into the answer's `passages`. */
export type Step = Core.Step | ({ step: "unavailable" } & SourceFailure);

/** What a caller sees while the loop runs. */
export type RunEvent = Exclude<Core.Event, { type: "step" }> | ({ type: "step" } & Step);

export type Backend = "webgpu" | "cpu";

export interface Stats extends Core.Stats {
  backend: Backend;
  ms: number;
}

/** The result of a question. */
export interface Answer extends Omit<Core.Answer, "trace" | "stats"> {
  trace: Step[];
  stats: Stats;
}

/** A question being answered. Leaving a loop over its events early stops it. */
export interface Run extends AsyncIterable<RunEvent> {
  readonly answer: Promise<Answer>;
}

export interface Verification extends Core.Verification {
  stats: Stats;
  unavailable?: SourceFailure[];
}

export interface SearchResult {
  passages: Passage[];
  unavailable?: SourceFailure[];
}

type Scalar = string | number | boolean | null;

export interface DocumentInfo {
  id: string;
  source: string;
  title: string;
  domain: string;
  metadata: Record<string, unknown>;
  passages: number;
  /** The SHA-256 of its file, as in a citation. */
  version: string;
  /** An older importer read it. Adding the same file reads it again. */
  outdated: boolean;
  /** The pages, sheets or attachments that could not be read. */
  unread: { part: string; reason: string }[];
}

export interface Added extends DocumentInfo {
  /** The library already held just this. */
  unchanged: boolean;
  /** It took the place of a document with its id. */
  replaced: boolean;
}

export interface Status {
  backend: Backend;
  /** Why this back end is in use. */
  reason: string;
  /** The threads that have started for the CPU's kernels. */
  threads: number;
  model: {
    tier: string;
    loaded: boolean;
    /** Covers the generator's weights as they were checked, and is empty until it is loaded. */
    hash: string;
    /** Every file of a version of it is on this device, so it would start with no network. */
    stored: boolean;
    /** Why the version that was stored is in use, in the place of the server's new one. */
    setback?: string;
  };
  library: {
    documents: number;
    passages: number;
    /** The passages that have no vector yet, and so are found only by keyword. */
    waiting: number;
    storage: "opfs" | "folder" | "memory";
    /** False in memory, and where a browser has not agreed to keep its storage. */
    persisted: boolean;
  };
  /** The prompts whose first verdict was known already, and those that had to be read. */
  cache: { hits: number; misses: number };
  /** The size of the WebAssembly memories, which never shrink. */
  memoryBytes: number;
}

/** `download` and `load` count bytes, `read` counts pages or parts, `embed` counts passages. */
export interface Progress {
  stage: "download" | "pack" | "load" | "read" | "embed";
  /** The model or the document. */
  name: string;
  done: number;
  total: number;
}

interface Abortable {
  signal?: AbortSignal;
}

/** A string is a URL, or in Node a path. */
export type DocumentInput = File | Blob | URL | string | { name: string; text: string };

export interface AddOptions extends Abortable {
  /** A document with the same id is replaced. The default is its name. */
  id?: string;
  /** The default is the first folder of its name, else `default`. */
  domain?: string;
  /**
   * A policy that denies a domain by name denies what lay in a folder of that name. The default is
   * the folders of its path, URL or name, or none if `domain` is given.
   */
  folders?: string[];
  metadata?: Record<string, unknown>;
  /** With `later`, it is stored as soon as it is read, and embedded in the background. */
  embed?: "now" | "later";
  onProgress?: (progress: Progress) => void;
}

/** Every field that is given must match. A list matches by any of its values. */
export interface Filter {
  /** By id. */
  document?: string | string[];
  domain?: string | string[];
  metadata?: Record<string, Scalar | Scalar[]>;
}

/** Who asks. The program that gives it vouches for it. */
export interface Identity {
  sub: string;
  /** A policy sees these as the principal's attributes. */
  claims?: Record<string, unknown>;
  /** Proves the identity in a token exchange, and is sent nowhere else. */
  token?: string | (() => string | Promise<string>);
}

interface Retrieving extends Abortable {
  filter?: Filter;
  /** Who asks, in the place of the identity that was given to `open`. */
  identity?: Identity;
}

export interface SearchOptions extends Retrieving {
  /** How many passages. The default is 5. */
  k?: number;
  /** Match words and not meaning, which needs no model. */
  keywordsOnly?: boolean;
}

export interface VerifyOptions extends Retrieving {
  /** Check against this text, and not the library. */
  passage?: string;
}

type Controls = Partial<Omit<Core.Request, "question" | "weights" | "limits">>;

export interface AskOptions extends Retrieving, Controls {
  weights?: Partial<Core.Weights>;
  limits?: Partial<Core.Limits>;
}
