/** What counts as right. */
import type { Answer, AskOptions } from "../../types";

const MAX_WORDS = 60;
const MAX_LIST_WORDS = 120;

export interface Question extends Pick<AskOptions, "history"> {
  id?: unknown;
  question: string;
  docs?: string;
  kind?: string;
  /** Any of these is right. */
  answers?: string[];
  /** All of these are needed. */
  all?: string[];
  /** A quotation that holds the answer. */
  evidence?: string | null;
  first_hop?: { evidence: string };
}

/** A row with no gold answer that is answered is `unmarked`. */
export type Mark = "right" | "wrong" | "declined" | "unmarked";

export function hasGold({ kind, answers, all }: Question): boolean {
  return kind === "chat" || kind === "unanswerable" || Boolean(answers?.length || all?.length);
}

export function mark(row: Question, { outcome, text }: Pick<Answer, "outcome" | "text">): Mark {
  if (outcome === "not_found") return row.kind === "unanswerable" ? "right" : "declined";
  if (!hasGold(row)) return "unmarked";
  if (row.kind === "chat") return outcome === "direct" ? "right" : "wrong";
  return row.kind !== "unanswerable" && isRight(row, text) ? "right" : "wrong";
}

function isRight({ kind, answers = [], all }: Question, text: string): boolean {
  if (text.trim().split(/\s+/).length > (kind === "list" ? MAX_LIST_WORDS : MAX_WORDS))
    return false;
  if (kind === "yes_no") return answers.some((gold) => wordsOf(gold)[0] === wordsOf(text)[0]);
  const says = (gold: string) => spaced(text).includes(spaced(gold));
  return all?.length ? all.every(says) : answers.some(says);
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
