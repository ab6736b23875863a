/** Finds the rows that sum up or annotate the others, which must not be counted with them. */
import { countWords } from "../blocks";
import { SUM } from "../record";
import { filled } from "../table";
import type { Reading } from "./column";

const WORDS =
  "totals?|totale[sn]?|totaux|totaal|totalt|sum|summe|summa|suma|gesamt|gesamtsumme|gesamtbetrag|insgesamt|razem|toplam|итого|всего|合計|合计|总计|총계|합계";
const QUALIFIER = String.raw` (due|amount|cost|price|payable|general|général|ht|ttc|for .*|(in|ex)c?l?\.? .*|\(.*\))`;
const PLAIN = new RegExp(`^(${WORDS})(${QUALIFIER})? ?[:*]?$`, "iu");
const CERTAIN = /^((sub|grand|sous)[- ]?totals?\b|zwischensumme|subtotaal|小計|小计|소계)/i;
const LOOSE = new RegExp(`^(${WORDS}|all|overall|combined)(?![\\p{L}-])| (sub-?)?totals?:?$`, "iu");
const CHARGE = /\b(tax|vat|gst|hst|mwst|tva|iva|discount|shipping|delivery|postage|tip)\b/i;
const BLANK = /^[-–—]?$/;
const YEAR = /^((19|20)\d\d)?$/;
const AVERAGE = /^(average|avg\.?|mean|median|min(imum)?|max(imum)?|count):?$/i;
const NOTE = /^([*†‡#¹²³⁴-⁹]|\^\w{1,2} ?\p{L}|(sources?|notes?)\b.*:|\(?\d+ rows?\b)/iu;
const LONGEST_LABEL = 60;
const FEWEST_NOTE_WORDS = 8;
/** Printed figures are rounded, so their total may be a little off. */
const ROUNDING = 0.005;
const EXACT = 1e-9;
/** A total may take in this many subtotals before it, or else all. */
const MOST_SUBTOTALS = 20;

/** `columns` has the reading of each column that is not text. Gives the indices of such rows. */
export function summaryRows(rows: string[][], columns: (Reading | undefined)[]): Set<number> {
  const found = new Set<number>();
  const sums = new Sums(columns);
  const isFigure = (cell: string, x: number) => columns[x]?.values === "number" && /\d/.test(cell);
  // The columns in which a record says what it is.
  const naming = columns.flatMap((reading, x) =>
    reading?.values !== "number" && rows.filter((row) => row[x]).length > rows.length / 2
      ? [x]
      : [],
  );
  const telling = tellingColumns(rows, naming);
  const labelOf = (row: string[]) =>
    row.find((it) => it.length <= LONGEST_LABEL && (CERTAIN.test(it) || LOOSE.test(it)));
  const labels = rows.map(labelOf);
  const last = rows.findLastIndex((row) => !isNote(row));

  function isSummary(row: string[], y: number): boolean {
    const [label, first = ""] = [labels[y], row.find(Boolean)];
    const hasFigures = row.some(isFigure);
    const namesNothing = (but: string) => naming.every((x) => !row[x] || row[x] === but);
    const hasGaps = naming.some((x) => !row[x]);
    if (y > last) return last >= 0;
    // "Assets:" names the rows under it.
    if (first.endsWith(":") && row.length > 2 && filled(row).length === 1) return true;
    // What an invoice adds to its subtotal is no item.
    if (found.has(y - 1) && labels[y - 1] && CHARGE.test(first) && namesNothing(first))
      return hasFigures;
    if (label) {
      if (CERTAIN.test(label) && label === first) return true;
      let next = y + 1;
      while (next <= last && !labels[next]) next++;
      const agreeing = sums.agreeing(y, ROUNDING, next);
      const isAlone = label === first && namesNothing(label) && /\d/.test(row.join());
      // "Total" is also a company and a kind of eclipse, and "Total protein" is a test.
      if (!PLAIN.test(label)) return (isAlone && hasGaps) || agreeing.most(isAlone ? 1 : 2);
      if (!isAlone) return agreeing.most(1);
      return y === last || hasGaps || found.has(y - 1) || agreeing.most(1) || isFooter(y + 1);
    }
    if (SUM.test(first) || AVERAGE.test(first)) {
      const isAverage = AVERAGE.test(first) && y === last && sums.isMean(y, ROUNDING);
      if (namesNothing(first) && (found.has(y - 1) || !row[0] || isAverage)) return hasFigures;
    }
    if (!hasFigures) return false;
    if (isUnnamed(row)) return isBareTotal(row, y);
    if (y !== last) return false;
    const { count, of } = sums.agreeing(y, EXACT);
    return count === of && count > (row[0] ? 1 : 0) && y > 2;
  }

  function isUnnamed(row: string[]): boolean {
    return telling.length > 0 && telling.every((x) => BLANK.test(row[x] ?? ""));
  }

  function isBareTotal(row: string[], y: number): boolean {
    const { count, of, most } = sums.agreeing(y, y === last ? 2 * ROUNDING : EXACT);
    if (y === last) return y > 1 ? count > 0 : y === 1 && count === of && count > 0;
    // Further up, small figures may add up by chance.
    return found.size > 0 ? most(1) : most(2) && (count > 1 || /\d\d/.test(row.join()));
  }

  function isFooter(y: number): boolean {
    const first = rows[y]?.find(Boolean) ?? "";
    return SUM.test(first) || AVERAGE.test(first);
  }

  function isNote(row: string[]): boolean {
    const [text = "", other] = filled(row);
    const isSentence = row.length > 2 && countWords(text) >= FEWEST_NOTE_WORDS;
    return columns.length > 1 && other === undefined && (NOTE.test(text) || isSentence);
  }

  rows.forEach((row, y) => {
    if (isSummary(row, y)) found.add(y);
    else sums.add(y);
    // A row without figures may open a group, which has its own total.
    if (found.has(y) || !row.some(isFigure)) sums.close();
  });
  return found;
}

/** Those that tell records apart, as "EUR" in every row does not. An id or a year may be all there is. */
function tellingColumns(rows: string[][], naming: number[]): number[] {
  const telling = naming.filter((x) => rows.some((row) => row[x] !== rows[0]![x]));
  const hasKeys = rows.filter((row) => row[0]).length >= rows.length / 2;
  return telling.length === 0 && hasKeys ? [0] : telling;
}

/** The running sums of a table's number columns. */
class Sums {
  private readonly columns: string[][];
  private now: { sums: number[]; rows: number };
  /** How they stood at the start, and at each recent total. */
  private readonly marks: Sums["now"][] = [];

  constructor(readings: (Reading | undefined)[]) {
    this.columns = readings.flatMap((it) =>
      it?.values === "number" && !it.cells.every((cell) => YEAR.test(cell)) ? [it.cells] : [],
    );
    this.now = { sums: this.columns.map(() => 0), rows: 0 };
    this.close();
  }

  add(y: number): void {
    this.columns.forEach((cells, x) => (this.now.sums[x]! += Number(cells[y]) || 0));
    this.now.rows++;
  }

  close(): void {
    this.marks.push({ ...this.now, sums: [...this.now.sums] });
    if (this.marks.length > MOST_SUBTOTALS) this.marks.splice(1, 1);
  }

  /** In how many of its figures row `y` is the sum of rows above it, or of those down to `end`. */
  agreeing(y: number, tolerance: number, end = y) {
    let [count, of, rows] = [0, 0, 0];
    this.columns.forEach((cells, x) => {
      const value = Number(cells[y]);
      if (!value) return;
      const above = this.marks.map((mark) => ({
        sum: this.now.sums[x]! - mark.sums[x]!,
        rows: this.now.rows - mark.rows,
      }));
      const under = cells.slice(y + 1, end);
      const below = {
        sum: under.reduce((sum, it) => sum + (Number(it) || 0), 0),
        rows: under.length,
      };
      const match = [...above, below].find(({ sum }) => isNear(sum, value, tolerance));
      of++;
      if (match) [count, rows] = [count + 1, Math.max(rows, match.rows)];
    });
    // Years and rates are not added up, so a third of the figures will do.
    return { count, of, most: (fewestRows: number) => rows >= fewestRows && count * 3 >= of };
  }

  isMean(y: number, tolerance: number): boolean {
    const { sums, rows } = this.now;
    return this.columns.some((cells, x) => isNear(sums[x]! / rows, Number(cells[y]), tolerance));
  }
}

function isNear(a: number, b: number, tolerance: number): boolean {
  return Math.abs(a - b) <= Math.abs(b) * tolerance;
}
