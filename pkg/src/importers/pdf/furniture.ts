import { isContentsEntry } from "../contents";
import { withoutLineNumbers } from "./line-numbers";
import { onOneBaseline, type Page } from "./geometry";
import { type Line, linesOf } from "./lines";
import { firstHeads, renamedPages } from "./letterheads";
import { PAGE_NUMBER, runningHeads } from "./running-heads";

/**
 * Each page's lines, without running heads, page and line numbers, and contents entries. Each head
 * is kept apart once, as it may be all that gives an invoice's number or a letter's date.
 */
export function bodyLines(
  pages: Page[],
  bodySize: number,
): { body: Line[][]; heads: Line[]; renamed: Set<number> } {
  const laidOut = pages.map((page) => ({ ...page, lines: linesOf(page.spans, page.number) }));
  const heads = runningHeads(laidOut, bodySize);
  const body = laidOut.map(({ lines, number }) => {
    const spans = lines.filter((line) => !heads.has(line)).flatMap((line) => line.spans);
    return withoutContentsEntries(linesOf(withoutLineNumbers(spans), number), pages.length);
  });
  const margins = laidOut.map(({ lines }) => lines.filter((line) => heads.has(line)));
  const fresh = firstHeads(margins, body);
  return { body, heads: fresh, renamed: renamedPages(margins, fresh, body) };
}

/** Where entries have dots, the chapter lines among them have only a gap before the page number. */
function withoutContentsEntries(lines: Line[], pageCount: number): Line[] {
  const entries = lines.filter((line) => isContentsEntry(line.text));
  const [first, last] = [entries[0], entries.at(-1)];
  if (!first || !last || entries.length < 3 || !leadToPages(entries, pageCount)) return lines;
  const endsInPage = ({ cells, right }: Line) =>
    cells.length > 1 && PAGE_NUMBER.test(cells.at(-1)!.text) && Math.abs(right - last.right) < 3;
  const isAmongEntries = (line: Line) =>
    (line.y > first.y && line.y < last.y && entries.length > lines.length / 2) ||
    onOneBaseline(line, last);
  return lines.filter(
    (line) => !(isContentsEntry(line.text) || endsInPage(line) || isAmongEntries(line)),
  );
}

/** Dots lead to fees and counts too. Pages are in the file, and rise but where another list starts. */
function leadToPages(entries: Line[], pageCount: number): boolean {
  const numbers = entries.map(({ text }) => Number(/\d*$/.exec(text.slice(-4))![0]));
  const falls = numbers.filter((number, i) => number < (numbers[i - 1] ?? 0));
  return numbers.every((number) => number <= pageCount) && falls.length <= numbers.length / 5;
}
