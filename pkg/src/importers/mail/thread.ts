import { countWords } from "../blocks";
import type { Block } from "../document";
import type { Section } from "./body";

/** Each citation is looked for in this much of its thread, so that time stays in proportion. */
const REMEMBERED_CHARACTERS = 200_000;
/** A shorter line, such as "Yes", is in most threads by chance. */
const SHORTEST_TELLING_WORDS = 4;
const REPLY_PREFIX = /^(\s*((re|fwd?|aw|wg|sv|tr|rv)(\[\d+\])? ?:|\[[^\]]*\]))+/i;
const FORWARD_PREFIX = /^(fwd?|wg|tr|rv) ?:/i;

/** Knows what each thread has said, so that what its replies cite is kept only once. */
export class Threads {
  private readonly said = new Map<string, string>();

  remember(subject: string, blocks: Block[]): void {
    const key = keyOf(subject);
    const text = (this.said.get(key) ?? "") + wordsOf(blocks.map(({ text }) => text).join(" "));
    this.said.set(key, text.slice(-REMEMBERED_CHARACTERS));
  }

  /**
   * The blocks of a citation that are in no mail of its thread, and in no citation before. The last
   * stays too if it `isAnswered`, as "No" says nothing without it.
   */
  newIn(subject: string, { blocks }: Section, isAnswered: boolean): Block[] {
    const said = this.said.get(keyOf(subject)) ?? "";
    const isSaid = blocks.map(({ text }) => said.includes(wordsOf(text)));
    const isWhole = isSaid.every(Boolean);
    // Each month's bill is forwarded under one subject, and shares lines with the last.
    const isTelling = (text: string) =>
      countWords(text) >= SHORTEST_TELLING_WORDS && !FORWARD_PREFIX.test(subject);
    const fresh = blocks.filter(
      ({ text }, i) =>
        !isSaid[i] || (!isWhole && !isTelling(text)) || (isAnswered && i === blocks.length - 1),
    );
    this.remember(subject, fresh);
    return fresh;
  }
}

function keyOf(subject: string): string {
  return wordsOf(subject.replace(REPLY_PREFIX, ""));
}

/** A citation is wrapped anew, and loses its marks. */
function wordsOf(text: string): string {
  return ` ${
    text
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join(" ") ?? ""
  } `;
}
