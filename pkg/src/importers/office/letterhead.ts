import { tidy } from "../blocks";
import type { Block } from "../document";
import { withPreface } from "../title";

/** Stands in a header or footer for the number of the page, or the count of pages. */
export const PAGE_NUMBER = "\uFFFC";
const PAGE_LABEL =
  /[-–|]? ?(\b(page|pg\.?|p\.|seite|slide) ?)?\uFFFC( ?(of|von|\/) ?(\uFFFC|\d+))?( ?[-–|])?( p ?a ?g ?e$)?/gi;

/** Headers and footers hold an invoice's number and its due date, so each is kept, once. */
export function withLetterhead(blocks: Block[], margins: Block[]): Block[] {
  const seen = new Set(blocks.map(({ text }) => text));
  const letterhead = margins.flatMap(({ text: line }): Block[] => {
    const text = tidy(line.replace(PAGE_LABEL, " ")).replace(/^[:;] |[:;]$/g, "");
    if (seen.has(text) || !/[\p{L}\p{N}]/u.test(text)) return [];
    seen.add(text);
    return [{ kind: "paragraph", text }];
  });
  return withPreface(blocks, letterhead);
}
