/** A file of several payslips or invoices may tell them apart only by their running heads. */
import { isHeaderWord } from "../labels";
import { GOES_ON } from "./going-on";
import { type Line, linesOf } from "./lines";
import { PAGE_NUMBER } from "./running-heads";

const COUNTED_PAGE = /\b(page|pg?\.|sheet|seite) ?\d+( ?(of|von|\/) ?\d+)?/gi;
const LOOSE_NUMBER = /(?<![\w/.,]|\w-)\d{1,4}(?![\w.,]|[/-]\d+[/-])/g;
/** A cover and a preface put a page's number this far from its place in the file. */
const MOST_UNNUMBERED_PAGES = 30;

/** Those of each page's heads that say something new, without their page numbers. */
export function firstHeads(heads: Line[][], body: Line[][]): Line[] {
  const said = new Set<string>();
  return heads.flatMap((lines, p) => {
    for (const { text } of body[p]!) said.add(keyOf(text));
    return lines.flatMap(withoutPageCells).filter((line) => {
      const wordings = wordingsOf(line);
      const isNew = !wordings.some((it) => said.has(it));
      for (const it of wordings) said.add(it);
      return isNew;
    });
  });
}

/** The pages whose head is new and stands where the page before had another, as of a second account. */
export function renamedPages(heads: Line[][], fresh: Line[], body: Line[][]): Set<number> {
  const byPage = new Map(heads.map((lines) => [lines[0]?.page, lines]));
  const tops = new Map(body.map((lines) => [lines[0]?.page, lines[0]?.y ?? 0]));
  const renames = ({ text, page, y, size }: Line) =>
    y < (tops.get(page) ?? 0) &&
    !GOES_ON.test(text) &&
    byPage.get(page - 1)?.some((earlier) => Math.abs(earlier.y - y) < size);
  return new Set(fresh.filter(renames).map(({ page }) => page));
}

function withoutPageCells({ cells, page }: Line): Line[] {
  const kept = cells.filter(({ text }, x) => {
    const isValue = isHeaderWord(cells[x - 1]?.text ?? "") && !isNear(text, page);
    return !PAGE_NUMBER.test(text) || (isValue && /^\d+$/.test(text));
  });
  return linesOf(
    kept.flatMap(({ spans }) => spans),
    page,
  );
}

/** Its text, and that with each figure taken for the page's number. */
function wordingsOf({ text, page }: Line): string[] {
  const own = text.replace(COUNTED_PAGE, "");
  const numbered = [...own.matchAll(LOOSE_NUMBER)]
    .filter(([number]) => isNear(number, page))
    .map(({ 0: number, index }) => {
      const rest = own.slice(0, index) + own.slice(index + number.length);
      return `${Number(number) - page} ${keyOf(rest)}`;
    });
  return [keyOf(own), ...numbered];
}

function isNear(number: string, page: number): boolean {
  return Math.abs(Number(number) - page) <= MOST_UNNUMBERED_PAGES;
}

function keyOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}
