import type { Block } from "../document";

export interface Row {
  /** A cell that is `repeated` is merged with the one above it. */
  cells: { text: string; bold?: boolean; repeated?: boolean }[];
  origin: Pick<Block, "page" | "ocr">;
  /** Text that runs across the columns, such as the name of a group of rows. */
  aside?: string;
}

export const textsOf = (row: Row) => row.cells.map(({ text }) => text);
