/** What the text index is given of a passage, and of a query. */
import { unescape } from "node:querystring";
import type { Passage } from "../../types";
import { isWebUrl } from "../../url";
import { withoutNul } from "./database";
import { documentKeys, key, sectionKeys, sectionsNamed, withoutExtension } from "./keys";

/** What the stemmer takes off, and so no stem starts with a word that stops within one of them. */
const ENDINGS =
  "able al ance ant ate ation ed ence ent er ful ible ing ion ity ive ly ment ness ous".split(" ");
const LAST_WORD = /(?<![\p{L}\p{N}])\p{L}[\p{L}\p{N}]{1,23}$/u;

/** For each of a document's passages, whose `texts` have their captions. */
export function indexedWords(
  { source, title, day = "" }: Pick<Passage, "source" | "title"> & { day?: string },
  passages: Passage[],
  texts: string[],
): string[] {
  const path = isWebUrl(source) ? unescape(new URL(source).pathname) : source.replaceAll("\\", "/");
  const named = withoutExtension(path).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const shared = [...named, ...named.filter((it) => it.length <= 3).map(abbreviation)];
  return passages.map(({ heading, clause }, at) => {
    const text = texts[at] ?? "";
    const labels = [heading, clause].flatMap((label) => sectionKeys(label ?? ""));
    const own = at === 0 ? documentKeys(path, title, day) : [];
    return withoutNul([text, ...partNumbers(text), clause, ...shared, ...labels, ...own].join(" "));
  });
}

/** `message` is what the query was written from. */
export function soughtWords(text: string, message: string): string {
  const abbreviations = (text.match(/\b[A-Z]{2,3}\b/g) ?? []).map(abbreviation);
  const sections = sectionsNamed(`${text} and ${message}`);
  return withoutNul([text, ...partNumbers(text), ...abbreviations, ...sections].join(" "));
}

/** The word that `text` stops in, which may be half typed, and it with each ending that it has begun. */
export function begunWords(text: string): string[] {
  const typed = LAST_WORD.exec(text)?.[0].toLowerCase();
  if (!typed) return [];
  const finish = (ending: string) =>
    [...ending].flatMap((_, at) =>
      at > 0 && typed.endsWith(ending.slice(0, at)) ? [typed + ending.slice(at)] : [],
    );
  return [typed, ...ENDINGS.flatMap(finish)];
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
