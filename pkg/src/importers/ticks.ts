import type { Block } from "./document";

export const TICKED = "☑";
export const UNTICKED = "☐";
const CROSSED = "☒";

export function box(isTicked: boolean): string {
  return isTicked ? TICKED : UNTICKED;
}

/** The models have no token for a box, and a search no term, so each one is put into words. */
export function withTicksInWords(blocks: Block[]): Block[] {
  // Forms mark a choice with a cross. Beside ticks, it may well mean "no".
  const hasTicks = blocks.some(({ text }) => text.includes(TICKED));
  const boxes = new RegExp(` ?([${UNTICKED}${hasTicks ? TICKED : CROSSED}])\uFE0F? ?`, "g");
  const inWords = (_: string, it: string) => (it === UNTICKED ? " [not checked] " : " [checked] ");
  const worded = (text: string) =>
    text.search(boxes) < 0
      ? text
      : text.replace(boxes, inWords).replace(/^ | $| (?= )|(?<=checked\]) (?=[;,.])/gm, "");
  return blocks.map((block) => {
    const { kind, row } = block;
    const text = kind === "code" ? block.text : worded(block.text);
    const cells = row?.cells.map(worded);
    if (text === block.text && !cells?.some((cell, x) => cell !== row!.cells[x])) return block;
    return { ...block, text, ...(row && cells && { row: { ...row, cells } }) };
  });
}
