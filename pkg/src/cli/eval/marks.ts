/** What counts as right. */
import type { Answer, AskOptions } from "../../types";

const MAX_WORDS = 60;
const MAX_LONG_WORDS = 120;
const LONG_KINDS = ["list", "explain"];

export interface Question extends Pick<AskOptions, "history"> {
  id?: unknown;
  question: string;
  docs?: string;
  kind?: string;
  /** Any of these is right. */
  answers?: string[];
  /** All of these are needed. */
  all?: string[];
  /** None of these may be said. */
  unwanted?: string[];
  /** The documents do disagree. Anywhere else, an answer that says so is wrong. */
  conflict?: boolean;
  /** A quotation that holds the answer. */
  evidence?: string | null;
  first_hop?: { evidence: string };
}

/** A row with no gold answer that is answered is `unmarked`. */
export type Mark = "right" | "wrong" | "declined" | "unmarked";

export function hasGold({ kind, answers, all }: Question): boolean {
  return kind === "chat" || kind === "unanswerable" || Boolean(answers?.length || all?.length);
}

type Said = Pick<Answer, "outcome" | "text"> & Partial<Pick<Answer, "conflict">>;

export function isAnswerable(row: Question): boolean {
  return hasGold(row) && row.kind !== "chat" && row.kind !== "unanswerable";
}

export function mark(row: Question, { outcome, text, conflict }: Said): Mark {
  if (outcome === "not_found") return row.kind === "unanswerable" ? "right" : "declined";
  if (!hasGold(row)) return "unmarked";
  if (row.kind === "chat") return outcome === "direct" ? "right" : "wrong";
  if (conflict && !row.conflict) return "wrong";
  return row.kind !== "unanswerable" && isRight(row, text) ? "right" : "wrong";
}

function isRight({ kind = "", answers = [], all, unwanted = [] }: Question, text: string): boolean {
  const says = (gold: string) => spaced(text).includes(spaced(gold));
  if (countWords(text) > (LONG_KINDS.includes(kind) ? MAX_LONG_WORDS : MAX_WORDS)) return false;
  if (unwanted.some(says)) return false;
  if (kind === "yes_no") return answers.some((gold) => wordsOf(gold)[0] === wordsOf(text)[0]);
  return all?.length ? all.every(says) : answers.some(says);
}

export function countWords(text: string): number {
  return text.trim().split(/\s+/).length;
}

export function evidenceOf({ evidence, first_hop }: Question): string[] {
  return [evidence, first_hop?.evidence].filter((quotation) => typeof quotation === "string");
}

/** A table row has its headers between its values, so a row's words need only come in order. */
export function holds(text: string, evidence: string): boolean {
  if (spaced(text).includes(spaced(evidence))) return true;
  const wanted = wordsOf(evidence);
  const found = wordsOf(text).reduce((count, word) => count + Number(word === wanted[count]), 0);
  return found === wanted.length && /^[^\n]*: .*; /.test(text);
}

function wordsOf(text: string): string[] {
  return (
    text
      .normalize("NFKC")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

function spaced(text: string): string {
  return ` ${wordsOf(text).join(" ")} `;
}
