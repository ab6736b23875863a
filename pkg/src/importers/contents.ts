import type { Block } from "./document";

const CONTENTS_TITLE = /^((table of )?contents?|on this page|in this article):?$/i;
/** A list of this many coming headings is a table of contents, even with no title. */
const FEWEST_UNTITLED_ENTRIES = 12;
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
  return blocks.filter(({ kind, text }, i) => {
    if (CONTENTS_TITLE.test(text)) {
      // "Contents" also heads what is in a box or a bottle.
      inContents =
        isEntry(blocks[i + 1]?.text.split("\n", 1)[0] ?? "", i + 1) || !isContent(blocks[i + 1]);
    } else if (inContents || kind === "list") {
      const lines = text.split("\n");
      inContents ||= lines.length >= FEWEST_UNTITLED_ENTRIES;
      inContents &&= lines.filter((line) => isEntry(line, i)).length >= lines.length * 0.9;
    }
    return !inContents;
  });
}

function isContent(block: Block | undefined): boolean {
  return block !== undefined && block.kind !== "heading";
}

function entryKey(text: string): string {
  return text.toLowerCase().replace(/\P{L}/gu, "");
}
