import type { Block } from "../document";

export interface Row {
  cells: { text: string; bold?: boolean }[];
  origin: Pick<Block, "page" | "ocr">;
  /** Text that runs across the columns, such as the name of a group of rows. */
  aside?: string;
}

export const textsOf = (row: Row) => row.cells.map(({ text }) => text);
