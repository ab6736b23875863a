// Generated from crates/selfrag-core by: UPDATE_TYPES=1 cargo test -p selfrag-core --lib typescript

/** The result of a question. */
export type Answer = {
  /** How it ended. */
  outcome: Outcome;
  /** Why it was declined. */
  reason?: Reason;
  /** The confidence of its weakest sentence, or zero if it is incomplete or in conflict. */
  confidence: number;
  /** All its sentences are sure. If not, show their sources, and do not state it as fact. */
  sure: boolean;
  /** Two of its sentences come from passages that disagree. */
  conflict: boolean;
  /** Why it stopped. */
  stop: Stop;
  /** The sentences, joined. */
  text: string;
  /** Each sentence with its source and verdict. */
  sentences: Array<Sentence>;
  /** The sub-questions, documents or sections for which nothing was found. */
  unanswered: Array<string>;
  /** Every passage that was read, in that order; the nearest, when nothing was found. */
  passages: Array<ReadPassage>;
  /** The loop's steps. */
  trace: Array<Step>;
  /** The work that was done. */
  stats: Stats;
};

/** A limit that was reached. */
export type Budget = "tokens" | "sentences" | "parts" | "retrievals";

/** The words of a document that a sentence rests on. */
export type Citation = {
  /** Cut from the stored passage, never generated. */
  quote: string;
  /** The document's id. */
  document: string;
  /** The document's name, path or URL. */
  source: string;
  /** The document's title. */
  title: string;
  /** The headings above the text, outermost first, joined by ` > `. */
  heading?: string;
  /** The number of the clause. */
  clause?: string;
  /** The page, from 1. */
  page?: number;
  /** The fragment that leads there in an HTML page. */
  anchor?: string;
  /** It was recognised in a picture of the page, and so may be misread. */
  ocr?: true;
  /** Where it starts in the document's extracted text, in UTF-16 code units. */
  start: number;
  /** Where it ends, likewise. */
  end: number;
  /** The name of the source that gave it, or `library`. Text that the caller gave has none. */
  origin?: string;
  /** Whose it is. */
  domain?: string;
  /** The SHA-256 of the document's file, or what its source calls its version. */
  version?: string;
  /** The SHA-256 of the passage's text. */
  hash?: string;
};

/** How a sentence was computed from a table. It cites the first of the rows that it rests on. */
export type Computed = {
  /** As the model wrote it. */
  query: string;
  /** How many rows met its conditions. */
  rows: number;
  /** How many the table has. */
  of: number;
};

/** Why a candidate sentence was not ranked. */
export type Dropped =
  "unsupported" | "declined" | "number_not_in_source" | "repeated" | "says_nothing";

/** What a caller sees while the loop runs. */
export type Event =
  | ({ type: "step" } & Step)
  | { type: "draft"; text: string }
  | { type: "retract"; text: string }
  | ({ type: "sentence" } & Sentence);

/** Which of the lookups' values is asked for. */
export type Extreme = "most" | "least";

/** What the documents say of a claim. */
export type Finding = "supported" | "contradicted" | "unstated";

/** The budgets of one question. */
export type Limits = {
  /** Passages read for each retrieval. */
  passages: number;
  /** Partial answers kept from one sentence to the next. */
  beam: number;
  /** Sentences from one lookup. */
  sentences: number;
  /** Lookups in a plan, documents gone through, or sections summarised. */
  parts: number;
  /** Retrievals in all. */
  retrievals: number;
  /** Tokens in one sentence. */
  tokens: number;
};

/** One part of a plan. */
export type Lookup = {
  /** The form of its answer. */
  shape: Shape;
  /** What it searches for. Its scope is the files, days, clauses and versions that this names. */
  query: string;
};

/** One message of a conversation. */
export type Message = {
  /** Who wrote it. */
  role: Role;
  /** What it says. */
  content: string;
};

/** When to retrieve, and whether to reflect. */
export type Mode = "adaptive" | "always" | "never" | "plain";

/** What the model wants to do after a sentence. */
export type Next = "stop" | "continue" | "retrieve";

/** How a question ended. */
export type Outcome = "answered" | "direct" | "not_found";

/** Where a piece of text stands. */
export type Place = {
  /** The document's id. */
  document: string;
  /** The document's name, path or URL. */
  source: string;
  /** The document's title. */
  title: string;
  /** The headings above the text, outermost first, joined by ` > `. */
  heading?: string;
  /** The number of the clause. */
  clause?: string;
  /** The page, from 1. */
  page?: number;
  /** The fragment that leads there in an HTML page. */
  anchor?: string;
  /** It was recognised in a picture of the page, and so may be misread. */
  ocr?: true;
  /** Where it starts in the document's extracted text, in UTF-16 code units. */
  start: number;
  /** Where it ends, likewise. */
  end: number;
  /** The name of the source that gave it, or `library`. Text that the caller gave has none. */
  origin?: string;
  /** Whose it is. */
  domain?: string;
  /** The SHA-256 of the document's file, or what its source calls its version. */
  version?: string;
  /** The SHA-256 of the passage's text. */
  hash?: string;
};

/** A passage that a search gave, and why it stands where it does. */
export type Ranked = {
  /** Its document's name. */
  source: string;
  /** The headings above it. */
  heading: string;
  /** The query names its file, day, clause or version, which puts it first. */
  named: boolean;
  /** Between its vector and the query's, if both have one. */
  cosine?: number;
  /** What its BM25 adds to that, to make its score. */
  keywords: number;
  /** The cross-encoder's log-odds that it answers, which order the close matches. */
  reranker?: number;
};

/** A passage that the model read. */
export type ReadPassage = {
  /** Its characters. */
  text: string;
  /** Its highest P(Relevant). Plain mode does not ask. */
  relevance?: number;
  /** The document's id. */
  document: string;
  /** The document's name, path or URL. */
  source: string;
  /** The document's title. */
  title: string;
  /** The headings above the text, outermost first, joined by ` > `. */
  heading?: string;
  /** The number of the clause. */
  clause?: string;
  /** The page, from 1. */
  page?: number;
  /** The fragment that leads there in an HTML page. */
  anchor?: string;
  /** It was recognised in a picture of the page, and so may be misread. */
  ocr?: true;
  /** Where it starts in the document's extracted text, in UTF-16 code units. */
  start: number;
  /** Where it ends, likewise. */
  end: number;
  /** The name of the source that gave it, or `library`. Text that the caller gave has none. */
  origin?: string;
  /** Whose it is. */
  domain?: string;
  /** The SHA-256 of the document's file, or what its source calls its version. */
  version?: string;
  /** The SHA-256 of the passage's text. */
  hash?: string;
};

/** Why a question was declined, where it is not that the documents are silent. */
export type Reason = "needs_arithmetic" | "not_english" | "ambiguous" | "indexing";

/** A question, and how to go about it. */
export type Request = {
  /** What is asked. */
  question: string;
  /** The conversation before it, oldest first. */
  history: Array<Message>;
  /** When to retrieve. `plain` is ordinary RAG: the top passage, always an answer, no verdicts. */
  mode: Mode;
  /** Retrieve when the gate's probability is above this, and not the tier's own. */
  threshold?: number;
  /** What counts in ranking candidates. */
  weights: Weights;
  /** The budgets that always end the loop. */
  limits: Limits;
  /** Lifts the hard constraint: an unsupported sentence is ranked lower, and not dropped. */
  keepUnsupported: boolean;
};

/** Who wrote a message. A system message is accepted, and not read. */
export type Role = "user" | "assistant" | "system";

/** What the model thinks of a sentence. */
export type Scores = {
  /** P(Relevant), for its passage. */
  relevance: number;
  /** P(Fully supported) + 0.5 P(Partially supported). */
  support: number;
  /** The expected utility, from -1 to 1. A claim that answers no question has none. */
  utility?: number;
};

/** A sentence with its verdict. It may be a whole list or section, with its line breaks. */
export type Sentence = {
  /** What it says. */
  text: string;
  /** The few words of the model's own that it was widened from, or the figure that was computed. */
  value?: string;
  /** The sub-question, document or section that it answers, in an answer of several parts. */
  part?: string;
  /** If code computed it, by a query that the model wrote. */
  computed?: Computed;
  /** The model's verdict, but at best partial unless it is sure. */
  support: Support;
  /** The calibrated chance that it is right. Zero where nothing vouches for it. */
  confidence: number;
  /** Its confidence reaches the tier's bar, as does that of the rest of its answer. */
  sure: boolean;
  /** What its confidence was computed from. Their names may change with a release. */
  signals?: Record<string, number>;
  /** For a claim that was checked. */
  finding?: Finding;
  /** The model's raw probabilities, unless the sentence is unchecked. */
  scores?: Scores;
  /** What it rests on. */
  citations: Array<Citation>;
};

/** The form that a lookup's answer takes. */
export type Shape = "find" | "total" | "summary" | "list" | "explain" | "each";

/** The work that was done. */
export type Stats = {
  /** Searches made. */
  retrievals: number;
  /** Tokens read, over all passes. */
  promptTokens: number;
  /** Tokens written, reflection tokens and dropped drafts included. */
  generatedTokens: number;
};

/** One step of the loop. `passage` is an index into the answer's `passages`. */
export type Step =
  | {
      /** An abbreviation that the documents do not use was spelled out. */
      step: "restate";
      question: string;
    }
  | {
      /** The gate: P(Retrieval) / (P(Retrieval) + P(No Retrieval)), against the threshold. */
      step: "decide";
      probability: number;
      threshold: number;
      retrieve: boolean;
    }
  | {
      /** What the model means to look up, and the probability of the shapes that it chose. */
      step: "plan";
      lookups: Array<Lookup>;
      pick?: Extreme;
      probability: number;
    }
  | {
      /** A search. */
      step: "retrieve";
      query: string;
      found: number;
      ranking: Array<Ranked>;
    }
  | {
      /** The model wrote a query for a table in `source`, which so many rows met. */
      step: "compute";
      source: string;
      query: string;
      probability: number;
      rows: number;
    }
  | {
      /** A passage was read and judged. Its standing weighs its relevance by its place in the search. */
      step: "critique";
      passage: number;
      source: string;
      heading: string;
      relevance: number;
      standing: number;
      relevant: boolean;
    }
  | {
      /** A sentence was written from it and judged. */
      step: "generate";
      passage: number;
      text: string;
      support: Support;
      scores: Scores;
      score: number;
      next: Next;
      dropped?: Dropped;
    }
  | {
      /** The partial answers were ranked, and the best leads the beam. */
      step: "select";
      text: string;
      score: number;
      among: number;
    }
  | {
      /** A reply that needed no retrieval was judged against the message's own text. */
      step: "check";
      text: string;
      support: Support;
    }
  | {
      /** The answer was judged against another passage, which answers differently. */
      step: "compare";
      passage: number;
      text: string;
      support: Support;
    }
  | {
      /** The second reader takes over, and may read so many passages. */
      step: "reread";
      passages: number;
    }
  | {
      /** The best sentence was too unlikely to be right to be offered. */
      step: "withhold";
      text: string;
      confidence: number;
    }
  | {
      /** A limit was reached. */
      step: "budget";
      limit: Budget;
    };

/** Why the loop stopped. */
export type Stop = "done" | "budget";

/** The model's verdict on a sentence: the likeliest token of the support group. */
export type Support = "full" | "partial" | "none" | "unchecked";

/** The result of checking a text. */
export type Verification = {
  /** Each sentence of the text, with the passage that settles it. */
  sentences: Array<Sentence>;
  /** The work that was done. */
  stats: Stats;
};

/** What each score counts for in ranking candidates. */
export type Weights = { relevance: number; support: number; utility: number };
