export const MEGABYTE = 1024 * 1024;

export const MAX_FILE_BYTES = 256 * MEGABYTE;

/** Of the text that is parsed: a text, HTML or CSV file, or the unzipped text of a DOCX or EPUB. */
export const MAX_TEXT_BYTES = 64 * MEGABYTE;

/** Of elements within elements. Browsers stop nesting at the same depth. */
export const MAX_NESTING = 512;

export const MAX_PDF_PAGES = 10_000;
