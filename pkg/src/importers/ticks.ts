import type { Block } from "./document";

export const TICKED = "☑";
export const UNTICKED = "☐";
const BOX = / ?([☐☑☒])\uFE0F? ?/g;

export function box(isTicked: boolean): string {
  return isTicked ? TICKED : UNTICKED;
}

/**
 * The models have no token for a box, and a search no term, so each one is put into words.
 * `blocks` are those of one file or one mail.
 */
export function withTicksInWords(blocks: Block[]): Block[] {
  // Forms mark a choice with a cross. Beside ticks, it may well mean "no".
  const cross = blocks.some(({ text }) => text.includes(TICKED)) ? "crossed" : "checked";
  const inWords = (_: string, it: string) =>
    ` [${it === UNTICKED ? "not checked" : it === TICKED ? "checked" : cross}] `;
  const worded = (text: string) =>
    text.search(BOX) < 0
      ? text
      : text.replace(BOX, inWords).replace(/^ | $| (?= )|(?<=ed\]) (?=[;,.])/gm, "");
  return blocks.map((block) => {
    const { kind, record } = block;
    const text = kind === "code" ? block.text : worded(block.text);
    if (text === block.text) return block;
    if (record) record.cells = record.cells.map(worded);
    return { ...block, text };
  });
}
