import { isContentsEntry } from "../contents";
import { withoutLineNumbers } from "./line-numbers";
import { onOneBaseline, type Page } from "./geometry";
import { type Line, linesOf } from "./lines";
import { PAGE_NUMBER, runningHeads } from "./running-heads";

/**
 * Each page's lines, without running heads, page and line numbers, and contents entries. The first
 * page's heads are kept apart, as they may be all that gives an invoice's number or a letter's date.
 */
export function bodyLines(pages: Page[], bodySize: number): { body: Line[][]; letterhead: Line[] } {
  const laidOut = pages.map((page) => ({ ...page, lines: linesOf(page.spans, page.number) }));
  const heads = runningHeads(laidOut, bodySize);
  const body = laidOut.map(({ lines, number }) => {
    const spans = lines.filter((line) => !heads.has(line)).flatMap((line) => line.spans);
    return withoutContentsEntries(linesOf(withoutLineNumbers(spans), number));
  });
  const opening = new Set(body[0]?.map(({ text }) => text));
  const letterhead = (laidOut[0]?.lines ?? [])
    .filter((line) => heads.has(line) && !opening.has(line.text))
    .flatMap(({ cells, page }) =>
      linesOf(
        cells.flatMap(({ text, spans }) => (PAGE_NUMBER.test(text) ? [] : spans)),
        page,
      ),
    );
  return { body, letterhead };
}

/** Where entries have dots, the chapter lines among them have only a gap before the page number. */
function withoutContentsEntries(lines: Line[]): Line[] {
  const entries = lines.filter((line) => isContentsEntry(line.text));
  const [first, last] = [entries[0], entries.at(-1)];
  if (!first || !last || entries.length < 3) return lines;
  const endsInPage = ({ cells, right }: Line) =>
    cells.length > 1 && PAGE_NUMBER.test(cells.at(-1)!.text) && Math.abs(right - last.right) < 3;
  const isAmongEntries = (line: Line) =>
    (line.y > first.y && line.y < last.y && entries.length > lines.length / 2) ||
    onOneBaseline(line, last);
  return lines.filter(
    (line) => !(isContentsEntry(line.text) || endsInPage(line) || isAmongEntries(line)),
  );
}
