import render from "dom-serializer";
import { findOne, textContent } from "domutils";
import { strToU8, zipSync } from "fflate";
import mammoth from "mammoth/mammoth.browser.js";
import { SelfRagError } from "../../error";
import { gatherLists, tidy } from "../blocks";
import { decodeText } from "../decode";
import type { ImportedDocument, SourceFile } from "../document";
import { readPage } from "../html/page";
import { parseMarkup } from "../markup";
import { type Pace, silently } from "../pace";
import { unzip } from "../zip";
import { Numbering } from "./numbering";
import { prepare, STYLE_MAP } from "./prepare";
import { Styles } from "./styles";

/** Word for the web calls it document2.xml. */
const MAIN_PART = /^word\/document\d*\.xml$/;
/** Pictures and embedded files are never unzipped. */
const TEXT_PART =
  /^(\[Content_Types\]\.xml|_rels\/\.rels|docProps\/core\.xml|word\/(_rels\/)?[^/]+\.(xml|rels))$/;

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
  const xml = (name: string, pacing = silently(pace)) =>
    parseMarkup(decodeText(parts[name] ?? new Uint8Array()), pacing, { xmlMode: true });

  const document = await xml(main, pace);
  const styles = new Styles(await xml("word/styles.xml"));
  prepare(document, styles, new Numbering(await xml("word/numbering.xml"), styles));
  parts[main] = strToU8(render(document, { xmlMode: true }));
  await pace();

  const { blocks } = await readPage(await toHtml(parts), silently(pace));
  // Bookmarks lead nowhere outside Word.
  for (const block of blocks) delete block.anchor;
  const properties = await xml("docProps/core.xml");
  const title = tidy(
    textContent(findOne(({ name }) => name === "dc:title", properties.children) ?? []),
  );
  return { ...(title && { title }), blocks: gatherLists(blocks) };
}

async function toHtml(parts: Record<string, Uint8Array>): Promise<string> {
  const { value } = await mammoth.convertToHtml(
    { arrayBuffer: zipSync(parts, { level: 0 }).buffer },
    {
      styleMap: STYLE_MAP,
      includeDefaultStyleMap: false,
      includeEmbeddedStyleMap: false,
      convertImage: mammoth.images.imgElement(async () => ({ src: "" })),
    },
  );
  return value;
}
