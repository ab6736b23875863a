/** What the routes take and give. Requests are checked by these, and the OpenAPI document is made of them. */
import * as z from "zod/mini";
import { MAX_BATCH } from "../access/batches";

const { array, boolean, int, looseObject, number, object, optional, string, union } = z;

const oneOrMore = <T extends z.ZodMiniType>(item: T) => union([item, array(item)]);
const some = <Shape extends z.core.$ZodShape>(shape: Shape) => z.partial(object(shape));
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
    some({ passages: int(), beam: int(), sentences: int(), retrievals: int(), tokens: int() }),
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

const part = object({ type: z.literal("text"), text: string() });

export const CHAT = object({
  messages: array(object({ role: string(), content: z.nullish(union([string(), array(part)])) })),
  stream: z.nullish(boolean()),
  stream_options: z.nullish(some({ include_usage: boolean() })),
});

const place = {
  source: string(),
  ...some({ title: string(), heading: string(), page: int(), start: int(), end: int() }).shape,
  ...some({ origin: string(), domain: string(), version: string(), hash: string() }).shape,
};
const citations = array(looseObject({ ...place, quote: string() }));
const sentences = array(
  looseObject({
    text: string(),
    support: z.enum(["full", "partial", "none", "unchecked"]),
    scores: optional(z.record(string(), number())),
    citations,
  }),
);
const unavailable = optional(array(object({ origin: string(), error: string() })));

export const ANSWER = looseObject({
  id,
  outcome: z.enum(["answered", "direct", "not_found"]),
  stop: z.enum(["done", "budget"]),
  text: string(),
  sentences,
  passages: array(looseObject({ ...place, text: string(), relevance: optional(number()) })),
  trace: array(looseObject({ step: string() })),
  stats: looseObject({
    retrievals: int(),
    promptTokens: int(),
    generatedTokens: int(),
    ms: number(),
  }),
});

export const FOUND = looseObject({
  id,
  passages: array(looseObject({ ...place, text: string(), score: number() })),
  unavailable,
});

export const VERIFICATION = looseObject({ id, sentences, unavailable });

export const COMPLETION = looseObject({
  choices: array(looseObject({ message: looseObject({ content: string() }) })),
  citations,
  selfrag: ANSWER,
});

export const FAILURE = object({
  error: object({ code: string(), message: string(), type: string() }),
});
