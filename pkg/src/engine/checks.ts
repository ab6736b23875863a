/** What a call is refused for before any model is loaded or any source is asked. */
import { invalid, SelfRagError } from "../error";

export const MAX_QUESTION_CHARS = 1000;
export const MAX_PASSAGE_CHARS = 100_000;
const MAX_QUERY_CHARS = 10_000;
const DEFAULT_PASSAGES = 5;
const MAX_PASSAGES = 1000;

export function checkText(name: string, text: unknown, limit = Infinity): void {
  if (typeof text !== "string") throw invalid(`The ${name} is missing or is not a string.`);
  if (!text.trim()) throw invalid(`The ${name} is empty. Give some text.`);
  if (text.length > limit) {
    const message = `The ${name} is longer than the limit of ${limit} characters. Shorten it.`;
    throw new SelfRagError("too_large", message);
  }
}

/** Gives the number of passages to find. */
export function checkSearch(query: string, k = DEFAULT_PASSAGES): number {
  checkText("query", query, MAX_QUERY_CHARS);
  if (Number.isInteger(k) && k >= 1 && k <= MAX_PASSAGES) return k;
  throw invalid(`k is ${k}. Give a whole number from 1 to ${MAX_PASSAGES}.`);
}
