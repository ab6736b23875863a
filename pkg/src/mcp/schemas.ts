/** What the tools take and give. An assistant reads these descriptions. */
import * as z from "zod";

const MAX_PASSAGES = 20;

export const SEARCH = z.object({
  query: z.string().describe("What to look for, in English: a question, or some words."),
  k: z.int().min(1).max(MAX_PASSAGES).optional().describe("How many passages. The default is 5."),
});

export const ASK = z.object({
  question: z
    .string()
    .describe("One question in English that stands alone, of up to 1,000 characters."),
});

export const VERIFY = z.object({
  text: z
    .string()
    .describe("Plain sentences in English that each stand alone, of up to 20,000 characters."),
});

const quoted = z.object({
  source: z.string().describe("The document's name, path or URL."),
  title: z.string(),
  heading: z.string().optional(),
  page: z.int().optional(),
  ocr: z
    .boolean()
    .optional()
    .describe("It was read from a picture, and may hold misread characters."),
  quote: z.string().describe("The document's own words."),
  uri: z.string().optional().describe("A resource that holds it with its surroundings."),
});

const certainty = {
  sure: z.boolean().describe("If false, do not state it as fact: go by the quote."),
  confidence: z.number().describe("The calibrated chance that it is right, from 0 to 1."),
};

const sentence = z.object({
  text: z.string(),
  value: z.string().optional().describe("The few words or the figure in it that answer."),
  part: z.string().optional().describe("The sub-question, document or section that it answers."),
  computed: z
    .object({ query: z.string(), rows: z.int(), of: z.int() })
    .optional()
    .describe(
      "Code ran this query, which so many of a table's rows met. It cites the first of them. Check that the query is what was meant.",
    ),
  verdict: z.string().describe("The verdict, in words for the user."),
  support: z.enum(["full", "partial", "none", "unchecked"]),
  ...certainty,
  citations: z.array(quoted),
});

const unavailable = z
  .array(z.string())
  .optional()
  .describe("Sources that did not answer, so their documents were not read.");

const indexing = z
  .literal(true)
  .optional()
  .describe("Indexing is unfinished, so a passage in other words may have been missed.");

export const FOUND = z.object({
  passages: z
    .array(quoted.extend({ score: z.number() }))
    .describe("Best first. None is checked for relevance."),
  unavailable,
  indexing,
});

export const ANSWER = z.object({
  outcome: z.enum(["answered", "direct", "not_found"]),
  reason: z
    .enum(["needs_arithmetic", "not_english", "ambiguous", "indexing"])
    .optional()
    .describe("Why it was declined, unless the documents are silent. `text` says what to do."),
  ...certainty,
  text: z
    .string()
    .describe("The answer as it may be shown, with its quotes and any doubt, in Markdown."),
  conflict: z.boolean().describe("Its sentences come from documents that disagree."),
  sentences: z.array(sentence),
  unanswered: z
    .array(z.string())
    .describe("The parts of the question for which nothing was found."),
  nearest: z.array(quoted).describe("If nothing was found, the passages that came nearest."),
  unavailable,
});

export const VERIFICATION = z.object({
  sentences: z.array(
    sentence.extend({ finding: z.enum(["supported", "contradicted", "unstated"]).optional() }),
  ),
  unavailable,
  indexing,
});

export type Quoted = z.infer<typeof quoted>;

/** Results are built as this, so the compiler finds a schema that has fallen behind the types. */
export type Structured = z.infer<typeof FOUND | typeof ANSWER | typeof VERIFICATION>;
