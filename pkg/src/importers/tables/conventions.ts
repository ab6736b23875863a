/** How a file writes its numbers and dates, for the columns whose own cells leave it open. */
import type { Block } from "../document";
import type { Convention, Reading } from "./column";

const SAMPLED_CHARACTERS = 200_000;
const IN_PROSE: [Convention, RegExp][] = [
  ["point", /\d,\d{3}[,.]\d\d|\p{Sc} ?\d+\.\d\d\b|\d\.\d\d? ?[%\p{Sc}]/u],
  ["comma", /\d\.\d{3},\d|\p{Sc} ?\d+,\d\d\b(?!,)|\d,\d\d? ?[%\p{Sc}]/u],
  ["dmy", /\b(1[3-9]|2\d|3[01])\/(0?[1-9]|1[0-2])\/\d{4}|\bdd\/mm\b/i],
  ["mdy", /\b(0?[1-9]|1[0-2])\/(1[3-9]|2\d|3[01])\/\d{4}|\bmm\/dd\b/i],
];
const ENGLISH = /\b(the|and|with|that|this|from|are)\b/gi;
const FEWEST_ENGLISH_WORDS = 3;
/** A spreadsheet parts its cells with semicolons where the comma is taken. */
const BY_DELIMITER: Record<string, Convention[]> = { ",": ["point"], ";": ["comma"] };

export class Conventions {
  private readonly inColumns = new Set<Convention>();
  private readonly inProse: Set<Convention>;
  private readonly isEnglish: boolean;

  constructor(
    blocks: Block[],
    private readonly delimiter = "",
  ) {
    let prose = "";
    for (const { kind, text, record, row } of blocks) {
      if (prose.length < SAMPLED_CHARACTERS && kind !== "code" && !record && !row)
        prose += `${text}\n`;
    }
    this.inProse = new Set(IN_PROSE.flatMap(([it, sign]) => (sign.test(prose) ? [it] : [])));
    this.isEnglish = (prose.match(ENGLISH)?.length ?? 0) >= FEWEST_ENGLISH_WORDS;
  }

  /** A column that can be read in only one way speaks for the others. */
  learn([reading, other]: Reading[]): void {
    if (reading?.convention && !other) this.inColumns.add(reading.convention);
  }

  /** The strongest evidence that bears on the column decides, unless it points both ways. */
  choose(readings: Reading[], cells: string[]): Reading | undefined {
    if (readings.length < 2) return readings[0];
    const byDelimiter = BY_DELIMITER[this.delimiter] ?? [];
    const marks = new Set([...this.inColumns, ...this.inProse, ...byDelimiter]);
    const evidence: Iterable<Convention>[] = [
      this.inColumns,
      this.inProse,
      byDelimiter,
      // No country with a decimal comma puts the month first.
      marks.has("comma") && !marks.has("point") ? ["dmy"] : [],
      // Those who write English abroad keep 1.234 for thousands, so only the comma is plain.
      this.isEnglish && cells.some((cell) => /\d,\d/.test(cell)) ? ["point"] : [],
    ];
    const fitting = evidence
      .map((found) => readings.filter(({ convention }) => [...found].includes(convention!)))
      .find(({ length }) => length > 0);
    return fitting?.length === 1 ? fitting[0] : undefined;
  }
}
