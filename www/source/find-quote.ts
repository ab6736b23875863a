/** Finds a quote in the text that a PDF's page draws. */

type Range = [start: number, end: number];

/**
 * Only letters and digits are compared, since the importer mends spaces, hyphens and bullets.
 * `before` is what precedes the quote on the page, which tells a repeated sentence from its twin.
 */
export function findQuote(text: string, quote: string, before = ""): Range[] {
  const letters = lettersOf(text);
  const page = letters.map(({ letter }) => letter).join("");
  const whole = findAll(page, squeezed(quote));
  const repeats = findAll(squeezed(before), squeezed(quote)).length;
  const ranges = whole.length > 0 ? [whole[repeats] ?? whole.at(-1)!] : findInParts(page, quote);
  return ranges.map(([start, end]) => [letters[start]!.from, letters[end - 1]!.to]);
}

/** A row's quote has headers between its cells, and a page may have a footnote's mark in a sentence. */
function findInParts(page: string, quote: string): Range[] {
  const cells = quote.split(/; |\n/).map((it) => it.slice(it.indexOf(": ") + 1));
  const row = findInOrder(page, cells, quote);
  return row.length > 0 ? row : findInOrder(page, quote.split(/\s+/), quote);
}

function findInOrder(page: string, cells: string[], quote: string): Range[] {
  const parts = cells.map((it) => findAll(page, squeezed(it))).filter((it) => it.length > 0);
  const [rarest = []] = parts.toSorted((a, b) => a.length - b.length);
  // Around each place of the rarest cell, the others are taken outwards in their order.
  const at = parts.indexOf(rarest);
  const rows = rarest.map((anchor) => {
    const row = [anchor];
    for (const part of parts.slice(at + 1)) {
      row.push(...part.filter(([start]) => start >= row.at(-1)![1]).slice(0, 1));
    }
    for (const part of parts.slice(0, at).reverse()) {
      row.unshift(...part.filter(([, end]) => end <= row[0]![0]).slice(-1));
    }
    return row;
  });
  const spanOf = (row: Range[]) => row.at(-1)![1] - row[0]![0];
  const [best = []] = rows.sort((a, b) => b.length - a.length || spanOf(a) - spanOf(b));
  // Scattered matches are chance, and a wrong mark is worse than none.
  const found = best.reduce((sum, [start, end]) => sum + end - start, 0);
  const isMost = found * 2 >= squeezed(cells.join("")).length;
  return best.length > 0 && isMost && spanOf(best) <= 2 * squeezed(quote).length ? best : [];
}

function findAll(text: string, wanted: string): Range[] {
  const ranges: Range[] = [];
  for (let at = wanted ? text.indexOf(wanted) : -1; at >= 0; at = text.indexOf(wanted, at + 1)) {
    ranges.push([at, at + wanted.length]);
  }
  return ranges;
}

function squeezed(text: string): string {
  return lettersOf(text)
    .map(({ letter }) => letter)
    .join("");
}

/** One entry for each UTF-16 unit of the plain form, in which a ligature is its letters. */
function lettersOf(text: string) {
  return [...text.matchAll(/[\p{L}\p{N}]/gu)].flatMap(({ 0: character, index }) => {
    const plain = character
      .normalize("NFKD")
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]/gu, "");
    return plain.split("").map((letter) => ({ letter, from: index, to: index + character.length }));
  });
}
