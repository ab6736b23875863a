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
}

/** A part of a file that is not in its blocks. */
export interface Unread {
  /** Such as `page 3`, `sheet "Old"` or `attachment plan.dwg`. */
  part: string;
  /** Why, and the remedy if there is one. It opens in lower case. */
  reason: string;
}

export interface ImportedDocument {
  /** The document's own title, if it states one. */
  title?: string;
  blocks: Block[];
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
  /** The document, or the reason that it cannot be read. */
  read(file: SourceFile): Promise<ImportedDocument | string>;
}

export interface ImportOptions {
  signal?: AbortSignal;
  /** Called as a long file is read, for example once a page. */
  onProgress?: (done: number, total: number) => void;
}
