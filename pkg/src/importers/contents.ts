import type { Block } from "./document";

export const CONTENTS_TITLE = /^((table of )?contents?|on this page|in this article):?$/i;
const LEADER_TO_PAGE = /(?:\. ?){5}\s?(?:\d{1,4}|[ivxl]{1,6})$/;

/** Whether a line is an entry of a printed table of contents: dots that lead to a page number. */
export function isContentsEntry(text: string): boolean {
  return LEADER_TO_PAGE.test(text.slice(-30));
}

/** Drops a "Contents" title with the entries under it: those that repeat a heading further on. */
export function withoutContents(blocks: Block[]): Block[] {
  const lastHeading = new Map<string, number>();
  blocks.forEach(({ kind, text }, i) => kind === "heading" && lastHeading.set(entryKey(text), i));
  const isEntry = (text: string, i: number) =>
    isContentsEntry(text) || (lastHeading.get(entryKey(text)) ?? -1) > i;

  let inContents = false;
  return blocks.filter(({ text }, i) => {
    if (CONTENTS_TITLE.test(text)) inContents = true;
    else if (inContents) inContents = text.split("\n").every((line) => isEntry(line, i));
    return !inContents;
  });
}

function entryKey(text: string): string {
  return text.toLowerCase().replace(/\P{L}/gu, "");
}
