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
  return blocks.map((block) => {
    const text = block.kind === "code" ? block.text : block.text.replace(boxes, inWords);
    if (text === block.text) return block;
    return { ...block, text: text.replace(/^ | $| (?= )|(?<=checked\]) (?=[;,.])/gm, "") };
  });
}
