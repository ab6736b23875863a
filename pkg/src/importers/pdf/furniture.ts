import { isContentsEntry } from "../contents";
import { runsOf } from "../runs";
import { type Line, linesOf, onOneBaseline } from "./lines";
import type { Page, Span } from "./page";

/** The share of a page's height, at its top and at its foot, that running heads lie in. */
const MARGIN = 0.14;
const PAGE_NUMBER = /^[-–— ]*(page )?(\d{1,4}|[ivx]{1,5})( ?(of|\/) ?\d+)?[-–— ]*$/i;

/** Each page's lines, without running heads, page and line numbers, and contents entries. */
export function bodyLines(pages: Page[], bodySize: number): Line[][] {
  const lines = pages.map(({ spans, number }) => linesOf(spans, number));
  const heads = runningHeads(pages.map((page, i) => marginLines(lines[i]!, page.height, bodySize)));
  return pages.map(({ number }, i) => {
    const spans = lines[i]!.filter((line) => !heads.has(line)).flatMap((line) => line.spans);
    return withoutContentsEntries(linesOf(withoutLineNumbers(spans), number));
  });
}

/** The lines in the top and bottom margins that stand clear of the body. */
function marginLines(lines: Line[], height: number, bodySize: number): Line[] {
  const downwards = lines.toSorted((a, b) => a.y - b.y);
  const bands = runsOf(downwards, (a, b) => Math.abs(b.y - a.y) < 1.7 * bodySize);
  const inMargin = ({ y }: Line) => y < height * MARGIN || y > height * (1 - MARGIN);
  const [last] = downwards.slice(-1);
  const outer = [...new Set([...bands.slice(0, 2), ...bands.slice(-2)])]
    .filter((band) => band.length <= 6 && band.every(inMargin))
    .flat();
  // Books set on large paper have their page number well inside the margin.
  if (last && bands.at(-1)!.length === 1 && last.y > height * 0.75 && PAGE_NUMBER.test(last.text)) {
    outer.push(last);
  }
  return outer.filter((line) => line.size < bodySize * 1.25);
}

function runningHeads(margins: Line[][]): Set<Line> {
  const place = (line: Line) => Math.round(line.y / 3);
  // Only a number that keeps step with the page may differ: a row of figures is not a footer.
  const wordings = (line: Line) =>
    [
      line.text,
      ...[...line.text.matchAll(/\d+/g)].slice(0, 8).map(({ 0: digits, index }) => {
        const after = line.text.slice(index + digits.length);
        return `${line.text.slice(0, index)}#${Number(digits) - line.page}${after}`;
      }),
    ].map((wording) => `${place(line)} ${wording}`);

  const candidates = margins.flat();
  const uses = tally(margins.flatMap((lines) => [...new Set(lines.flatMap(wordings))]));
  const enough = margins.length > 4 ? 3 : 2;
  const repeats = (line: Line) =>
    PAGE_NUMBER.test(line.text) || wordings(line).some((wording) => uses.get(wording)! >= enough);
  const repeated = new Set(candidates.filter((line) => repeats(line) && line.cells.length <= 3));
  // A head that names its chapter may occur once, but it lies where the others do.
  const places = tally([...repeated].map(place));
  const isHeadPlace = (line: Line) =>
    (places.get(place(line)) ?? 0) > Math.max(margins.length / 2, 3);
  return new Set(candidates.filter((line) => repeated.has(line) || isHeadPlace(line)));
}

function tally<K>(keys: K[]): Map<K, number> {
  const counts = new Map<K, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/** Line numbers count up evenly, in a margin that nothing else enters. */
function withoutLineNumbers(spans: Span[]): Span[] {
  const words = spans.filter((span) => !/^\d+$/.test(span.text));
  const left = words.reduce((edge, span) => Math.min(edge, span.left), Infinity);
  const right = words.reduce((edge, span) => Math.max(edge, span.right), -Infinity);
  const margins = [spans.filter((s) => s.right < left), spans.filter((s) => s.left > right)];
  const numbers = new Set(margins.filter((margin) => numbersLines(margin, words)).flat());
  return spans.filter((span) => !numbers.has(span));
}

function numbersLines(margin: Span[], words: Span[]): boolean {
  const steps = margin.slice(1).map((span, i) => Number(span.text) - Number(margin[i]!.text));
  if (steps.length === 0 || !steps.every((step) => step === 1 || step === 5)) return false;
  if (margin[0]!.size < 0.8 * (words[0]?.size ?? 0)) return true;
  // At the size of the text they could be the first column of a table, or number paragraphs.
  const lines = linesOf(words, 0);
  const isProse = lines.filter((line) => line.cells.length > 1).length < lines.length / 2;
  return isProse && steps.length >= 5 && margin.length * steps[0]! >= lines.length * 0.8;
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
