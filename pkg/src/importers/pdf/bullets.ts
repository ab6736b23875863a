import { opensItem } from "../blocks";
import type { Block } from "../document";
import type { Line } from "./lines";

/**
 * Browsers draw a bullet as a shape, which leaves no text. This gives one to the paragraphs that
 * are indented alike under a line that ends in a colon. `firstLines[i]` opens `blocks[i]`.
 */
export function withDrawnBullets(blocks: Block[], firstLines: Line[]): Block[] {
  const bulleted = [...blocks];
  for (let intro = 0; intro < blocks.length - 1; intro++) {
    const { left, size } = firstLines[intro + 1]!;
    const indent = (left - firstLines[intro]!.left) / size;
    if (!blocks[intro]!.text.endsWith(":") || indent < 1 || indent > 5) continue;
    const isItem = (i: number) =>
      blocks[i]?.kind === "paragraph" &&
      !blocks[i].clause &&
      !opensItem(blocks[i].text) &&
      Math.abs(firstLines[i]!.left - left) < 1;
    let end = intro + 1;
    while (isItem(end)) end++;
    // One indented paragraph is a quotation.
    if (end - intro <= 2) continue;
    for (let i = intro + 1; i < end; i++)
      bulleted[i] = { ...blocks[i]!, text: `• ${blocks[i]!.text}` };
    intro = end - 1;
  }
  return bulleted;
}
