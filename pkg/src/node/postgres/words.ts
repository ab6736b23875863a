/** What the text index is given of a passage, and of a query. */
import { unescape } from "node:querystring";
import type { Passage } from "../../types";
import { isWebUrl } from "../../url";
import { withoutNul } from "./database";
import { documentKeys, key, sectionKeys, sectionsNamed, withoutExtension } from "./keys";

/** For each of a document's passages, whose `texts` have their captions. */
export function indexedWords(
  { source, title }: Pick<Passage, "source" | "title">,
  passages: Passage[],
  texts: string[],
): string[] {
  const path = isWebUrl(source) ? unescape(new URL(source).pathname) : source.replaceAll("\\", "/");
  const named = withoutExtension(path).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const shared = [...named, ...named.filter((it) => it.length <= 3).map(abbreviation)];
  return passages.map(({ heading, clause }, at) => {
    const text = texts[at] ?? "";
    const labels = [heading, clause].flatMap((label) => sectionKeys(label ?? ""));
    const own = at === 0 ? documentKeys(path, title) : [];
    return withoutNul([text, ...partNumbers(text), clause, ...shared, ...labels, ...own].join(" "));
  });
}

/** `message` is what the query was written from. */
export function soughtWords(text: string, message: string): string {
  const abbreviations = (text.match(/\b[A-Z]{2,3}\b/g) ?? []).map(abbreviation);
  const sections = sectionsNamed(`${text} and ${message}`);
  return withoutNul([text, ...partNumbers(text), ...abbreviations, ...sections].join(" "));
}

/** PostgreSQL would drop the folders "US" and "IT" as stop words. */
function abbreviation(word: string): string {
  return key("abbreviation", word.toLowerCase());
}

/** "XR-200" and "XR 200" are also "XR200". */
function partNumbers(text: string): string[] {
  const chains = text.match(/(?:\b[A-Z]{1,4} (?=\d))?[\p{L}\d]+(?:[-‐‑–][\p{L}\d]+)*/gu) ?? [];
  const joined = chains.map((it) => it.replace(/[^\p{L}\d]/gu, ""));
  return joined.filter((it, at) => it !== chains[at] && /\d/.test(it) && /\p{L}/u.test(it));
}
