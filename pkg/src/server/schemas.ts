/** What the routes take and give. Requests are checked by these, and the OpenAPI document is made of them. */
import * as z from "zod/mini";
import { MAX_BATCH } from "../access/batches";

const { array, boolean, int, looseObject, number, object, optional, string, union } = z;

const oneOrMore = <T extends z.ZodMiniType>(item: T) => union([item, array(item)]);
const some = <Shape extends z.core.$ZodShape>(shape: Shape) => z.partial(object(shape));
const described = <T extends z.ZodMiniType>(schema: T, text: string) =>
  schema.check(z.describe(text));
const id = optional(z.unknown());

const filter = optional(
  z.partial(
    z.strictObject({
      document: oneOrMore(string()),
      domain: oneOrMore(string()),
      metadata: z.record(string(), oneOrMore(union([string(), number(), boolean(), z.null()]))),
    }),
  ),
);

export const ASK = object({
  id,
  question: string(),
  history: optional(
    array(object({ role: z.enum(["user", "assistant", "system"]), content: string() })),
  ),
  filter,
  mode: optional(z.enum(["adaptive", "always", "never", "plain"])),
  threshold: optional(number()),
  keepUnsupported: optional(boolean()),
  weights: optional(some({ relevance: number(), support: number(), utility: number() })),
  limits: optional(
    some({
      passages: int(),
      beam: int(),
      sentences: int(),
      parts: int(),
      retrievals: int(),
      tokens: int(),
    }),
  ),
});

export const SEARCH = object({
  id,
  query: string(),
  k: optional(int()),
  keywordsOnly: optional(boolean()),
  filter,
});
export const SEARCHES = array(SEARCH).check(z.maxLength(MAX_BATCH));

export const VERIFY = object({ id, claim: string(), passage: optional(string()), filter });

/** One that is not text is passed over. */
const part = object({ type: string(), text: optional(string()) });

export const CHAT = object({
  messages: array(object({ role: string(), content: z.nullish(union([string(), array(part)])) })),
  stream: z.nullish(boolean()),
  stream_options: z.nullish(some({ include_usage: boolean() })),
});

const place = {
  document: described(string(), "The document's id."),
  source: string(),
  title: string(),
  ...some({ heading: string(), clause: string(), page: int(), anchor: string() }).shape,
  start: int(),
  end: int(),
  ocr: optional(described(z.literal(true), "It was read from a picture.")),
  ...some({ origin: string(), domain: string(), version: string(), hash: string() }).shape,
};
const citations = array(looseObject({ ...place, quote: string() }));
const certainty = {
  confidence: described(number(), "The calibrated chance that it is right, from 0 to 1."),
  sure: described(boolean(), "If false, show its sources, and do not state it as fact."),
};
const sentences = array(
  looseObject({
    text: described(string(), "It may have several lines, as a list does."),
    value: optional(described(string(), "The few words or the figure in it that answer.")),
    part: optional(described(string(), "The sub-question, document or section that it answers.")),
    computed: optional(
      described(
        object({ query: string(), rows: int(), of: int() }),
        "Code ran this query, which so many of a table's rows met. It cites the first of them.",
      ),
    ),
    support: described(
      z.enum(["full", "partial", "none", "unchecked"]),
      "`full` only if it is sure.",
    ),
    ...certainty,
    finding: optional(
      described(
        z.enum(["supported", "contradicted", "unstated"]),
        "For a claim that was verified.",
      ),
    ),
    signals: optional(z.record(string(), number())),
    scores: optional(
      object({ relevance: number(), support: number(), utility: optional(number()) }),
    ),
    citations,
  }),
);
const unavailable = optional(array(object({ origin: string(), error: string() })));
const indexing = optional(z.literal(true));

const stats = looseObject({
  backend: z.enum(["webgpu", "cpu"]),
  retrievals: int(),
  promptTokens: int(),
  generatedTokens: int(),
  ms: number(),
});
const STEPS = [
  "restate",
  "decide",
  "plan",
  "retrieve",
  "compute",
  "critique",
  "generate",
  "select",
  "check",
  "compare",
  "reread",
  "withhold",
  "unavailable",
  "budget",
] as const;

export const ANSWER = looseObject({
  id,
  outcome: z.enum(["answered", "direct", "not_found"]),
  reason: optional(
    described(
      z.enum(["needs_arithmetic", "not_english", "ambiguous", "indexing"]),
      "Why it was declined, unless the documents are silent.",
    ),
  ),
  ...certainty,
  conflict: described(boolean(), "Its sentences come from documents that disagree."),
  stop: z.enum(["done", "budget"]),
  text: string(),
  sentences,
  unanswered: described(array(string()), "The parts of the question for which nothing was found."),
  passages: array(looseObject({ ...place, text: string(), relevance: optional(number()) })),
  trace: array(looseObject({ step: z.enum(STEPS) })),
  stats,
});

export const FOUND = looseObject({
  id,
  passages: array(
    looseObject({ ...place, text: string(), score: number(), row: optional(z.literal(true)) }),
  ),
  unavailable,
  indexing,
});

export const VERIFICATION = looseObject({ id, sentences, stats, unavailable, indexing });

export const COMPLETION = looseObject({
  choices: array(
    looseObject({
      message: looseObject({
        content: described(string(), "Markdown, with the quotes, their sources and any doubt."),
      }),
    }),
  ),
  citations,
  selfrag: optional(ANSWER),
});

export const FAILURE = object({
  error: object({ code: string(), message: string(), type: string() }),
});
