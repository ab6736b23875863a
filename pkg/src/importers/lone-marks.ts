/** A check box, a tick or a cross on a line of its own, which has no word to keep it. */
import type { Block } from "./document";
import { runsOf } from "./runs";
import { TICKED } from "./ticks";

const LONE_MARK = /^\s*([☐☑☒✓✔✅✗✘❌])\uFE0F?\s*$/u;

export function isLoneMark(text: string): boolean {
  return LONE_MARK.test(text);
}

/** A bare tick would pass for a bullet, so it becomes a box. */
export function markBlock(text: string): Block {
  const mark = LONE_MARK.exec(text)![1]!;
  return {
    kind: "paragraph",
    text: mark.replace(/[✓✔✅]/u, TICKED).replace(/[✗✘❌]/u, "[crossed]"),
  };
}

/** Joins each mark to its label, where the two alternate so that it is plain which that is. */
export function withMarksLabelled(blocks: Block[]): Block[] {
  const isMark = ({ text }: Block) => isLoneMark(text) || text === "[crossed]";
  const runs = runsOf(blocks, (a, b) => a.kind === "paragraph" && b.kind === "paragraph");
  return runs.flatMap((run) => {
    const alternates = run.every((block, i) => i === 0 || isMark(block) !== isMark(run[i - 1]!));
    if (!alternates || run.length % 2 === 1) return run;
    return run.flatMap((block, i) => {
      const pair = run.slice(i - (i % 2), i - (i % 2) + 2);
      return isMark(block) ? [] : [{ ...block, text: pair.map(({ text }) => text).join(" ") }];
    });
  });
}
