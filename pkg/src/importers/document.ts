/** One unit of a document, as plain text with no markup. The library cuts passages from these. */
export interface Block {
  kind: "heading" | "paragraph" | "list" | "code" | "row";
  /** A list has one item a line. A row reads `Header: value; Header: value`. */
  text: string;
  /** Of a heading: 1 is outermost. */
  level?: number;
  /** The clause number that opens the block, such as `4.2` or `V6.2.1`. It stays in `text` too. */
  clause?: string;
  /** The page on which the block starts, from 1. */
  page?: number;
  /** The fragment that leads to the block in an HTML page, without `#`. */
  anchor?: string;
  /** It was recognised in a picture, so it may hold misread letters. */
  ocr?: true;
  /** An index into `tables`, and a cell for each column. A wide row's later blocks have no cells. */
  row?: { table: number; cells: string[] };
  /** The row as an importer found it, shared by its blocks. `importDocument` makes `row` of it. */
  record?: TableRecord;
}

export interface Table {
  /** Its caption, its sheet's name or the heading above it. It may be empty. */
  name: string;
  columns: Column[];
}

export interface Column {
  name: string;
  /** Numbers have a decimal point and no separators, and dates are ISO 8601. A rare cell is text. */
  values: "text" | "number" | "date";
  /** Of numbers: a currency, `%` or a measure. */
  unit?: string;
}

/** What the rows of one table share. */
export interface TableHead {
  headers: string[];
  /** Where the format gives it one. */
  name?: string;
  /** Of a CSV file. */
  delimiter?: string;
}

/** What a sheet keeps behind the text that it shows: a number, or a date in ISO 8601. */
export type SheetValue = number | string;

export interface TableRecord {
  head: TableHead;
  cells: string[];
  stored?: (SheetValue | undefined)[];
  /** Which cells only repeat a merged one from the row above. */
  repeated?: boolean[];
}

/** A part of a file that is not in its blocks. */
export interface Unread {
  /** Such as `page 3`, `sheet "Old"` or `attachment plan.dwg`. */
  part: string;
  /** Why, and the remedy if there is one. It opens in lower case. */
  reason: string;
}

/** What front matter says of a document's day. */
export interface Dated {
  /** As it is written. */
  day: string;
  /** It states a title too, as a site's pages do, so the day may only be that of publication. */
  mayBePage: boolean;
}

export interface ImportedDocument {
  /** The document's own title, if it states one. */
  title?: string;
  dated?: Dated;
  blocks: Block[];
  /** Those with headers. Only `importDocument` gives them. */
  tables?: Table[];
  unread?: Unread[];
}

export interface SourceFile {
  /** A file name, path or URL: it gives the format, and names the file in errors. */
  name: string;
  bytes: Uint8Array;
  /** The Content-Type that came with it, if any. */
  mediaType?: string;
  /** Of text that was taken out of a file whose name it keeps. */
  format?: "text";
}

/** What an archive or a mail reads the files in it with. */
export interface Enclosure {
  /** How many archives and mails this file is in. */
  depth: number;
  /** Of the outermost file and all that it holds. */
  spent: { files: number; bytes: number; characters: number };
  /** Those within it from which a file was read. */
  folders: Set<string>;
  /** Of the outermost file and all that it holds, so that a row's index is the same at any depth. */
  tables: Table[];
  /** The document, or the reason that it cannot be read. */
  read(file: SourceFile): Promise<ImportedDocument | string>;
}

export interface ImportOptions {
  signal?: AbortSignal;
  /** Called as a long file is read, for example once a page. */
  onProgress?: (done: number, total: number) => void;
}
