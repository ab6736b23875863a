/** Where a piece of text stands. */
export interface Place {
  /** The document's id. */
  document: string;
  /** The document's name, path or URL. */
  source: string;
  title: string;
  /** The headings above the text, outermost first, joined by ` > `. */
  heading?: string;
  clause?: string;
  /** From 1. */
  page?: number;
  /** The fragment that leads there in an HTML page. */
  anchor?: string;
  /** It was recognised in a picture of the page, and so may be misread. */
  ocr?: true;
  /** Offsets in the document's extracted text, in UTF-16 code units. */
  start: number;
  end: number;
  /** The name of the source that gave it, or `library`. Text that the caller gave has none of these four. */
  origin?: string;
  domain?: string;
  /** The SHA-256 of the document's file, or what its source calls its version. */
  version?: string;
  /** The SHA-256 of the passage's text. */
  hash?: string;
}

export interface Citation extends Place {
  /** Cut from the stored passage, never generated. */
  quote: string;
}

export interface Passage extends Place {
  text: string;
  /** How well it matches the query: its cosine, plus a share for its keywords. */
  score: number;
  /** It is a table's row, written as `Header: value; Header: value`. */
  row?: true;
}

/** The model's verdict. A sentence that the model was not asked about is `unchecked`. */
export type Support = "full" | "partial" | "none" | "unchecked";

export interface Scores {
  /** P(Relevant), for the passage. */
  relevance: number;
  /** P(Fully supported) + 0.5 P(Partially supported). */
  support: number;
  /** From -1 to 1. A claim given to `verify` has none. */
  utility?: number;
}

/** What the documents say of a claim: so, otherwise, or nothing. */
export type Finding = "supported" | "contradicted" | "unstated";

export interface Sentence {
  text: string;
  /** `full` only if it is sure. */
  support: Support;
  /** The calibrated chance that it is right. Zero where nothing vouches for it. */
  confidence: number;
  /** Its confidence reaches the tier's bar, as does that of the rest of its answer. */
  sure: boolean;
  /** What its confidence was computed from. Their names may change with a release. */
  signals?: Record<string, number>;
  /** For a claim given to `verify`. */
  finding?: Finding;
  /** The model's raw probabilities. */
  scores?: Scores;
  citations: Citation[];
}

/** A source that did not answer. */
export interface SourceFailure {
  origin: string;
  error: string;
}

/** One step of the loop. `passage` is an index into the answer's `passages`. */
export type Step =
  | { step: "decide"; probability: number; threshold: number; retrieve: boolean }
  | { step: "retrieve"; query: string; found: number }
  | {
      step: "critique";
      passage: number;
      source: string;
      heading: string;
      relevance: number;
      /** Its relevance, weighed by its place in the search. */
      standing: number;
      relevant: boolean;
    }
  | {
      step: "generate";
      passage: number;
      text: string;
      support: Support;
      scores: Scores;
      score: number;
      next: "stop" | "continue" | "retrieve";
      /** The first two are the model's own doing; the others are rules of the loop. */
      dropped?: "unsupported" | "declined" | "number_not_in_source" | "repeated" | "says_nothing";
    }
  | { step: "select"; text: string; score: number; among: number }
  /** A reply that needed no retrieval, judged against the message's own text. */
  | { step: "check"; text: string; support: Support }
  /** The answer, judged against another document's passage that answers differently. */
  | { step: "compare"; passage: number; text: string; support: Support }
  /** The second reader takes over, and may read so many passages. */
  | { step: "reread"; passages: number }
  /** The best sentence was too unlikely to be right to be offered. */
  | { step: "withhold"; text: string; confidence: number }
  | ({ step: "unavailable" } & SourceFailure)
  | { step: "budget"; limit: "tokens" | "sentences" | "retrievals" };

export type RunEvent =
  | ({ type: "step" } & Step)
  | { type: "draft"; text: string }
  | { type: "retract"; text: string }
  | ({ type: "sentence" } & Sentence);

export type Backend = "webgpu" | "cpu";

export interface Stats {
  backend: Backend;
  retrievals: number;
  promptTokens: number;
  generatedTokens: number;
  ms: number;
}

export interface Answer {
  outcome: "answered" | "direct" | "not_found";
  /** Why it was declined, where it is not that the documents are silent. */
  reason?: "needs_arithmetic" | "not_english" | "indexing";
  /** The calibrated chance that it is right: that of its weakest sentence. */
  confidence: number;
  /** If false, show its passage, and do not state it as fact. */
  sure: boolean;
  /** Its two sentences come from documents that disagree. */
  conflict: boolean;
  stop: "done" | "budget";
  text: string;
  sentences: Sentence[];
  /** All that were read; the nearest, when nothing was found. */
  passages: (Place & { text: string; relevance?: number })[];
  trace: Step[];
  stats: Stats;
}

/** A question being answered. Leaving a loop over its events early stops it. */
export interface Run extends AsyncIterable<RunEvent> {
  readonly answer: Promise<Answer>;
}

export interface Verification {
  sentences: Sentence[];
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

export interface AskOptions extends Retrieving {
  history?: { role: "user" | "assistant" | "system"; content: string }[];
  /** `plain` is ordinary RAG: the top passage, always an answer, no verdicts. */
  mode?: "adaptive" | "always" | "never" | "plain";
  /** Retrieve when the gate's probability is above this. */
  threshold?: number;
  /** Lifts the hard constraint: an unsupported sentence is ranked lower, and not dropped. */
  keepUnsupported?: boolean;
  weights?: { relevance?: number; support?: number; utility?: number };
  limits?: {
    /** Read for each retrieval. */
    passages?: number;
    beam?: number;
    sentences?: number;
    retrievals?: number;
    /** In one sentence. */
    tokens?: number;
  };
}
