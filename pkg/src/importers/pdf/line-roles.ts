/** What a line of a table is, where it is no row of its own. */
import { countWords } from "../blocks";
import { isAmount } from "../table";
import { overlaps, type Column } from "./geometry";
import { type Cell, isFigure, type Line, sameSize } from "./lines";

/** In points. A browser sets lines on whole pixels. */
export const PIXEL = 0.8;
const SAMPLED_LINES = 40;
const CURRENCY_SIGN = /^[A-Z]{0,2}\p{Sc}$/u;

/** Whether text stops where more of it has to follow. */
export function breaksOff(text: string): boolean {
  return /([,&-]| (and|or|of|for|to|the|with|from))$/i.test(text);
}

/** A rule that is typed, as in a report from an old program. */
export function isTypedRule({ cells }: Line): boolean {
  return cells.every(({ text }) => /^[-=_–—]{3}[-=_–— ]*$/.test(text));
}

/** The least step down to a line with figures, from the third line on. NaN if there is none. */
export function rowStepOf(lines: Line[]): number {
  const steps = lines.slice(2, SAMPLED_LINES).flatMap((line, i) => {
    const step = line.y - lines[i + 1]!.y;
    return line.cells.length > 1 && line.cells.some(isFigure) && step > line.size / 2 ? step : [];
  });
  return steps.length > 0 ? Math.min(...steps) : NaN;
}

/** Whether a lone cell lies closer under the words `above` it than any two rows do. */
export function hangsFrom(above: Line, line: Line, rowStep: number): boolean {
  return (
    line.page === above.page &&
    line.cells.length === 1 &&
    line.y - above.y < rowStep - PIXEL &&
    sameSize(above, line) &&
    wordsOver(line.cells[0], above) !== undefined
  );
}

/** Whether each cell stands under words that left no room in their column for its first word. */
export function wrapsFrom(above: Line, { cells }: Line, columns: Column[]): boolean {
  const over = cells.map((cell) => wordsOver(cell, above));
  const isFull = (cell: Cell, x: number) => {
    const word = ((cell.right - cell.left) * (cell.text.search(/ |$/) + 1)) / cell.text.length;
    const edge = columns.find((column) => overlaps(column, cell))?.right ?? Infinity;
    return countWords(over[x]!.text) > 1 && over[x]!.right + 1.3 * word > edge;
  };
  return over.every(Boolean) && cells.every(isFull);
}

export function wordsOver(cell: Cell, { cells }: Line): Cell | undefined {
  return cells.find(
    (it) => Math.abs(it.left - cell.left) < 1 && !isFigure(it) && it.bold === cell.bold,
  );
}

/** Accounts set a currency's sign at the left of its column, far from the amount. */
export function withSignsJoined(cells: Cell[]): Cell[] {
  const isSign = (x: number): boolean =>
    CURRENCY_SIGN.test(cells[x]?.text ?? "") &&
    isAmount(cells[x + 1]?.text ?? "") &&
    // The euro's sign may as well follow its amount.
    !(cells[x]!.text === "€" && isAmount(cells[x - 1]?.text ?? "") && !isSign(x - 2));
  return cells.flatMap((cell, x) => {
    if (isSign(x)) return [];
    return isSign(x - 1) ? { ...cell, text: cells[x - 1]!.text + cell.text } : cell;
  });
}
