import { runsOf } from "../runs";
import { ROW_GAP } from "./find-tables";
import { overlaps } from "./geometry";
import { type Line, sameSize } from "./lines";

/** The share of a page's height, at its top and at its foot, that running heads lie in. */
const MARGIN = 0.14;
const MOST_HEAD_LINES = 6;
export const PAGE_NUMBER = /^[-–— ]*(page )?(\d{1,4}|[ivx]{1,5})( ?(of|\/) ?\d+)?[-–— ]*$/i;

interface Candidate {
  line: Line;
  /** No other text lies between it and the page's edge. */
  isOutermost: boolean;
  isPageNumber: boolean;
}

/** The running heads, footers and page numbers among the lines of each page. */
export function runningHeads(
  pages: { lines: Line[]; height: number }[],
  bodySize: number,
): Set<Line> {
  const margins = pages.map(({ lines, height }) => candidatesOf(lines, height, bodySize));
  const uses = tally(margins.map((page) => page.flatMap(({ line }) => wordings(line))));
  const enough = pages.length > 4 ? 3 : 2;
  const repeats = ({ line, isPageNumber }: Candidate) =>
    isPageNumber || wordings(line).some((wording) => uses.get(wording)! >= enough);
  const places = tally(margins.map((page) => page.filter(repeats).map(({ line }) => place(line))));

  const heads = margins.flat().filter((candidate) => {
    const pagesAtPlace = places.get(place(candidate.line)) ?? 0;
    // A head that names its chapter may occur once, but it lies where the others do.
    if (pagesAtPlace > Math.max(pages.length / 2, 3)) return true;
    // Further in lies the body, whose first line may also repeat now and then.
    return repeats(candidate) && (candidate.isOutermost || pagesAtPlace > pages.length / 2);
  });
  return new Set(heads.map(({ line }) => line));
}

/** The lines in the top and bottom margins that stand clear of the body. */
function candidatesOf(lines: Line[], height: number, bodySize: number): Candidate[] {
  const downwards = lines.toSorted((a, b) => a.y - b.y);
  const bands = runsOf(downwards, (a, b) => Math.abs(b.y - a.y) < 1.7 * bodySize);
  const inMargin = ({ y, text }: Line) =>
    y < height * MARGIN ||
    y > height * (1 - MARGIN) ||
    // Books set on large paper have their page number well inside the margin.
    (y > height * 0.75 && y === downwards.at(-1)!.y && PAGE_NUMBER.test(text));

  return bands.flatMap((band, i) => {
    const depth = Math.min(i, bands.length - 1 - i);
    if (depth > 1 || band.length > MOST_HEAD_LINES || !band.every(inMargin)) return [];
    if (headsTable(band[0], bands[i + 1] ?? [])) return [];
    return band
      .filter((line) => line.size < bodySize * 1.25)
      .map((line) => ({
        line,
        isOutermost: depth === 0,
        isPageNumber: band.length <= 2 && (PAGE_NUMBER.test(line.text) || countsPages(line)),
      }));
  });
}

/** A table's header repeats on each page too, but has a value close under each of its cells. */
function headsTable(line: Line, below: Line[]): boolean {
  const [next] = below;
  if (!next || line.cells.length < 2 || next.y - line.y > ROW_GAP * line.size) return false;
  const values = below.filter(({ y }) => y - next.y < 1).flatMap(({ cells }) => cells);
  return (
    sameSize(line, next) &&
    line.cells.every(({ text }) => !/^\d{1,3}$/.test(text)) &&
    values.length === line.cells.length &&
    values.every((value) => line.cells.filter((cell) => overlaps(cell, value)).length <= 1)
  );
}

/** Whether a line has a part such as "Page 3 of 7" or "3/7", on page 3. */
function countsPages({ cells, page }: Line): boolean {
  return cells.some(
    ({ text }) => /^(?:page )?(\d+) ?(?:of|\/) ?\d+$/i.exec(text)?.[1] === `${page}`,
  );
}

function place(line: Line): number {
  // No two sheets lie alike on a scanner.
  return Math.round(line.y / (line.spans[0].ocr ? 24 : 3));
}

/** Only a number that keeps step with the page may differ: a row of figures is not a footer. */
function wordings(line: Line): string[] {
  const numbered = [...line.text.matchAll(/\d+/g)].slice(0, 8).map(({ 0: digits, index }) => {
    const after = line.text.slice(index + digits.length);
    return `${line.text.slice(0, index)}#${Number(digits) - line.page}${after}`;
  });
  // Many cells that repeat with no page number among them are the header of a table.
  const all = line.cells.length <= 3 ? [line.text, ...numbered] : numbered;
  return all.map((wording) => `${place(line)} ${wording}`);
}

/** On how many pages each key occurs. */
function tally<K>(pages: K[][]): Map<K, number> {
  const counts = new Map<K, number>();
  for (const key of pages.flatMap((keys) => [...new Set(keys)])) {
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
}
