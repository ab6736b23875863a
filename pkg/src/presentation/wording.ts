import type { Finding, Place, Sentence, Support } from "../types.js";

export const UNSURE = "Unsure. This passage may hold the answer: read it to be certain.";
export const GUESS = "Unconfirmed guess:";
export const NEXT_STEP =
  "Read the nearest passages, ask again in the documents' own words, or add the document that would say.";
export const CONFLICT = "The documents disagree.";
export const CUT_SHORT = "The answer was cut short at a limit.";

/** What stands above an unsure answer, by what there is to check. */
export const DOUBTS = {
  unsure: UNSURE,
  unsureQuotes: "Unsure. These quotes may hold the answer: read them to be certain.",
  unsureQuery: "Unsure. Check that what was computed, and over which rows, is what you meant.",
};

export const FINDINGS: Record<Finding, string> = {
  supported: "The documents say so",
  contradicted: "The documents seem to say otherwise",
  unstated: "The documents do not say",
};

const VERDICTS: Record<Support, string> = {
  full: "Fully supported",
  partial: "Unsure",
  none: "Not supported",
  unchecked: "Unchecked",
};

/** A claim's finding, or an answer's verdict, in words. */
export function verdictOf({ finding, sure, support }: Sentence): string {
  if (finding === "supported" && !sure) return "Unsure: the documents seem to say so";
  if (finding === "unstated" && support === "partial") return "The documents say only part of it";
  return finding ? FINDINGS[finding] : VERDICTS[support];
}

export function nameOf({ source, page, heading, ocr }: Place): string {
  return [source, page && `page ${page}`, heading, ocr && "read by OCR"]
    .filter(Boolean)
    .join(" · ");
}

export function listed(parts: string[]): string {
  return parts.map((part) => `“${part}”`).join(", ");
}

export function noAnswerFor(parts: string): string {
  return `No answer was found for ${parts}.`;
}

/** How many of the rows behind a result are quoted. */
export function rowsQuoted(count: number | string, total: number | string): string {
  return count === total ? `The ${total} rows` : `${count} of the ${total} rows`;
}
