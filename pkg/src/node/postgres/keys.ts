/**
 * Words that put files, days and versions in the text index, which is the only index that can look
 * into a name. They fetch more than is meant, such as 3 April for 4 March, and the engine chooses.
 * They are stored, so documents must be read again after a change here.
 */
import { createHash } from "node:crypto";

const MONTHS =
  "january february march april may june july august september october november december".split(
    " ",
  );
const BETWEEN_NUMBERS = ["st", "nd", "rd", "th", "of", "the"];
const MAX_NAME_WORDS = 12;
/** Of files, and of runs of numbers, in one text. */
const MAX_NAMES = 8;
const MAX_RUN = 8;
/** `selfrag.matching` reads 32 words, of which the query's own need most. */
const MAX_SECTION_KEYS = 12;

/** Ways to find what one name may mean, the closest first. Each is keys, of which any will do. */
export type Name = string[][];

/** For a document's first passage. */
export function documentKeys(path: string, title: string, day: string): string[] {
  const stem = withoutExtension(path);
  const parts = stem.split("/");
  const ends = parts.map((_, at) => wordsOf(parts.slice(at).join(" ")));
  const files = ends.flatMap((words) => [fileKey(words, path.slice(stem.length)), fileKey(words)]);
  return [...files, ...[stem, title, day].flatMap((it) => heldNumbers("document", it))];
}

export function sectionKeys(label: string): string[] {
  return heldNumbers("section", label);
}

export function documentsNamed(text: string): Name[] {
  const files = [...text.matchAll(/(?<=\S)\.[a-z][a-z\d]{0,7}\b/gi)].slice(0, MAX_NAMES);
  const toName = ({ 0: extension, index }: RegExpExecArray) => {
    // A name may hold spaces, so it may start at any word.
    const words = wordsOf(text.slice(0, index)).slice(-MAX_NAME_WORDS);
    return [extension, ""].flatMap((it) => words.map((_, at) => [fileKey(words.slice(at), it)]));
  };
  const numbers = runsOf(text).map((run) => {
    const monthsAndYears = run.filter((it) => monthOf(it) > 0 || it.length === 4);
    return [...soughtNumbers("document", run), keysOf("document has", subsets(monthsAndYears, 1))];
  });
  const names = [...files.map(toName), ...numbers];
  return names.filter((name) => name.flat().length > 0);
}

export function sectionsNamed(text: string): string[] {
  const keys = runsOf(text).flatMap((run) => soughtNumbers("section", run).flat());
  return [...new Set(keys)].slice(0, MAX_SECTION_KEYS);
}

/** It starts with a digit, so it is not stemmed, and it sorts before the words that may be cut off. */
export function key(...parts: string[]): string {
  return `0k${createHash("sha256").update(parts.join(" ")).digest("hex").slice(0, 12)}`;
}

export function withoutExtension(path: string): string {
  return path.replace(/(?<=[^/])\.[a-z][a-z\d]{0,7}$/i, "");
}

function fileKey(words: string[], extension = ""): string {
  return key("file", ...words.slice(-MAX_NAME_WORDS), extension.toLowerCase());
}

function wordsOf(text: string): string[] {
  const folded = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return folded.match(/[\p{L}\p{N}]+/gu) ?? [];
}

function heldNumbers(kind: string, text: string): string[] {
  return runsOf(text).flatMap((run) => [
    ...[1, 2, 3].flatMap((size) => keysOf(`${kind} has`, subsets(run, size))),
    ...keysOf(`${kind} is`, run.length === 2 ? [run] : []),
  ]);
}

/** "15 March 2025" may be held whole, or as just "March 15", or with its year written otherwise. */
function soughtNumbers(kind: string, run: string[]): Name {
  const [triples, pairs] = [subsets(run, 3), subsets(run, 2)];
  const whole = [...keysOf(`${kind} has`, triples), ...keysOf(`${kind} is`, pairs)];
  return [triples.length > 0 ? whole : [], keysOf(`${kind} has`, pairs)];
}

/** A key does not tell in which order its numbers stood, nor how they were written. */
function keysOf(relation: string, sets: string[][]): string[] {
  const toNumber = (token: string) => String(monthOf(token) || Number(token));
  return sets.map((set) => key(relation, ...set.map(toNumber).sort()));
}

/** The numbers and months that stand together, as in "the 15th of March" and "2.23". */
function runsOf(text: string): string[][] {
  const spaced = text.toLowerCase().replace(/(?<!\d)(\d{4})(\d\d)(\d\d)(?!\d)/g, "$1 $2 $3");
  const runs: string[][] = [[]];
  for (const token of spaced.match(/\d+|[a-z]+/g) ?? []) {
    if (/\d/.test(token) || monthOf(token) > 0) runs.at(-1)?.push(token);
    else if (!BETWEEN_NUMBERS.includes(token)) runs.push([]);
  }
  const filled = runs.filter((run) => run.length > 0);
  return filled.slice(0, MAX_NAMES).map((run) => run.slice(0, MAX_RUN));
}

function monthOf(token: string): number {
  return token.length < 3 ? 0 : MONTHS.findIndex((month) => month.startsWith(token)) + 1;
}

/** Those that lie within three neighbours. */
function subsets(run: string[], size: number): string[][] {
  const starts = run.map((_, at) => run.slice(at, at + 3));
  if (size === 3) return starts.filter((it) => it.length === 3);
  return starts.flatMap(([first = "", ...rest]) =>
    size === 1 ? [[first]] : rest.map((second) => [first, second]),
  );
}
