import { findOne, textContent } from "domutils";
import { SelfRagError } from "../../error";
import { gatherLists, tidy } from "../blocks";
import { decodeText } from "../decode";
import type { ImportedDocument, SourceFile } from "../document";
import { readPage } from "../html/page";
import { parseMarkup } from "../markup";
import { type Pace, silently } from "../pace";
import { unzip } from "../zip";
import { toHtml } from "./convert";
import { placeNotes } from "./notes";
import { Numbering } from "./numbering";
import { prepare } from "./prepare";
import { strip } from "./strip";
import { Styles } from "./styles";
import { at } from "./xml";

/** Word for the web calls it document2.xml. */
const MAIN_PART = /^word\/document\d*\.xml$/;
/** Pictures and embedded files are never unzipped. */
const TEXT_PART = /^(docProps\/core|word\/(document\d*|styles|numbering|footnotes|endnotes))\.xml$/;

export async function read({ bytes }: SourceFile, pace: Pace): Promise<ImportedDocument> {
  // Word keeps a locked document in the container of its old format.
  if (bytes[0] === 0xd0 && bytes[1] === 0xcf) {
    throw new SelfRagError(
      "unreadable_file",
      "it is locked with a password, or is in Word's old format. Save it as DOCX without a password.",
    );
  }
  const parts = unzip(bytes, (name) => TEXT_PART.test(name));
  const main = Object.keys(parts).find((name) => MAIN_PART.test(name));
  if (!main) {
    throw new SelfRagError(
      "unsupported_file",
      "it is neither DOCX nor EPUB. Unzip an archive; save a spreadsheet as CSV, and anything else as PDF.",
    );
  }
  const step = silently(pace);
  const xml = (name: string) =>
    parseMarkup(decodeText(parts[name] ?? new Uint8Array()), step, { xmlMode: true });

  const document = at(await xml(main), "document");
  const body = at(document, "body");
  if (!document || !body) throw new Error("its main part has no body");
  const styles = new Styles(await xml("word/styles.xml"));
  await prepare(body, styles, new Numbering(await xml("word/numbering.xml"), styles), step);
  placeNotes(body, await xml("word/footnotes.xml"), await xml("word/endnotes.xml"));
  strip(body);

  const { blocks } = await readPage(await toHtml(document, pace), step);
  const properties = await xml("docProps/core.xml");
  const title = tidy(
    textContent(findOne(({ name }) => name === "dc:title", properties.children) ?? []),
  );
  return { ...(title && { title }), blocks: gatherLists(blocks) };
}
