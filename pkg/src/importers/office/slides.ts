import type { Element } from "domhandler";
import type { Block, ImportedDocument, Unread } from "../document";
import type { Pace } from "../pace";
import { isPlaceholder } from "../title";
import { blocksOf } from "./flow";
import { withLetterhead } from "./letterhead";
import { hidden, type Omissions } from "./unread";

export interface Slide {
  isHidden: boolean;
  title: string;
  content: Element[];
  footer: Element[];
  notes: Element[];
  omissions: Omissions;
}

/** Each slide under its number and title, as the page of that number. */
export async function deckOf(
  slides: Slide[],
  stated: string,
  pace: Pace,
): Promise<ImportedDocument> {
  const blocks: Block[][] = [];
  const unread: Unread[] = [];
  for (const [i, { isHidden, title, content, notes, omissions }] of slides.entries()) {
    const page = i + 1;
    unread.push(...(isHidden ? [hidden(`slide ${page}`)] : omissions.unread(`slide ${page}`)));
    if (isHidden) continue;
    const shown = (await blocksOf(content, pace)).map(asText);
    const spoken = (await blocksOf(notes, pace)).map(asText);
    if (spoken[0]) spoken[0].text = `Notes: ${spoken[0].text}`;
    if (!title && shown.length + spoken.length === 0) continue;
    const text = title ? `Slide ${page}: ${title}` : `Slide ${page}`;
    const heading: Block = { kind: "heading", level: 2, text };
    blocks.push([heading, ...shown, ...spoken].map((block) => ({ ...block, page })));
  }
  const visible = slides.filter(({ isHidden }) => !isHidden);
  const footers = await blocksOf(
    visible.flatMap(({ footer }) => footer),
    pace,
  );
  const title = isPlaceholder(stated) && visible.length > 1 ? visible[0]!.title : stated;
  return { title, blocks: withLetterhead(blocks.flat(), footers), unread };
}

/** A bold line on a slide is a label or a figure as often as it heads what follows. */
function asText(block: Block): Block {
  return block.kind === "heading" ? { kind: "paragraph", text: block.text } : block;
}
