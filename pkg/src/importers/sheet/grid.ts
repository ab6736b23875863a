import { tidy } from "../blocks";
import type { SheetValue } from "../document";
import { MAX_CELLS, MAX_CHARACTERS, overLimit } from "../limits";

/** Of the widest sheet. */
export const COLUMNS = 16_384;

export interface GridRow {
  cells: string[];
  stored: (SheetValue | undefined)[];
  /** Which cells only repeat a merged one from the row above. */
  repeated?: boolean[];
  isBold: boolean;
  /** Empty rows stand above it. */
  isApart: boolean;
}

export interface Range {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

/** Counts what a workbook holds. Repeats and shared strings let a small file hold very much. */
export class Tally {
  private cells = 0;
  private characters = 0;

  /** Refuses a repeat at once, and not after most of it is written out. */
  expect(cells: number): void {
    if (this.cells + cells > MAX_CELLS) throw overLimit(MAX_CELLS, "cells");
  }

  add(cells: number, characters = 0): void {
    this.expect(cells);
    this.cells += cells;
    if ((this.characters += characters) > MAX_CHARACTERS)
      throw overLimit(MAX_CHARACTERS, "characters");
  }
}

/** The filled cells of one sheet, however far apart they lie. */
export class Grid {
  private readonly byRow = new Map<number, Omit<GridRow, "isApart">>();
  private readonly columns = new Set<number>();
  private readonly merges: Range[] = [];

  constructor(private readonly tally: Tally) {}

  get(y: number, x: number): string {
    return this.byRow.get(y)?.cells[x] ?? "";
  }

  set(y: number, x: number, shown: string, isBold = false, stored?: SheetValue): void {
    const text = tidy(shown);
    if (!text) return;
    this.tally.add(1, text.length);
    const row = this.byRow.get(y) ?? { cells: [], stored: [], isBold };
    this.byRow.set(y, row);
    row.cells[x] = text;
    if (stored !== undefined) row.stored[x] = stored;
    row.isBold &&= isBold;
    this.columns.add(x);
  }

  merge(range: Range): void {
    this.merges.push(range);
  }

  /** The rows and columns that hold anything. */
  rows(): GridRow[] {
    const columns = [...this.columns].sort((a, b) => a - b);
    const places = [...this.byRow.keys()].sort((a, b) => a - b);
    const rows = places.map((y) => this.byRow.get(y)!);
    const filled = rows.reduce((sum, { cells }) => sum + Object.keys(cells).length, 0);
    this.tally.add(rows.length * columns.length - filled);
    for (const range of this.merges) this.spread(range, places.at(-1) ?? 0, columns);
    return rows.map(({ cells, stored, repeated, isBold }, i) => ({
      cells: columns.map((x) => cells[x] ?? ""),
      stored: columns.map((x) => stored[x]),
      repeated: repeated && columns.map((x) => repeated[x] ?? false),
      isBold,
      isApart: i > 0 && places[i]! > places[i - 1]! + 1,
    }));
  }

  /** A merged cell repeats in each row, and in each column where it may head them. */
  private spread({ top, left, bottom, right }: Range, lastRow: number, columns: number[]): void {
    const text = this.get(top, left);
    const below = Math.min(bottom, lastRow);
    if (!text) return;
    this.tally.add(below - top + (right > left ? Math.min(right - left, columns.length) : 0));
    const stored = this.byRow.get(top)!.stored[left];
    for (let y = top + 1; y <= below; y++) {
      const row = this.byRow.get(y);
      if (!row) continue;
      this.set(y, left, text, true, stored);
      (row.repeated ??= [])[left] = true;
    }
    if (left === columns[0] || bottom > top) return;
    for (let x = left + 1; x <= Math.min(right, columns.at(-1)!); x++) {
      // Only over columns that have headers of their own; otherwise it is merely wide.
      if (this.get(top + 1, x) && this.get(top + 1, left)) this.set(top, x, text, true);
    }
  }
}
