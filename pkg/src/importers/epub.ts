import type { Document } from "domhandler";
import { findAll, textContent } from "domutils";
import { SelfRagError } from "../error";
import { tidy } from "./blocks";
import { withoutContents } from "./contents";
import type { Block, ImportedDocument, SourceFile, Unread } from "./document";
import { readTree } from "./html/content";
import { parseMarkup } from "./markup";
import { type Pace, silently } from "./pace";
import { localName } from "./tree";
import { resolve, Zip } from "./zip";

const CONTAINER = "META-INF/container.xml";
const ENCRYPTION = "META-INF/encryption.xml";

export async function read({ bytes }: SourceFile, pace: Pace): Promise<ImportedDocument> {
  const zip = await Zip.open(bytes);
  const step = silently(pace);
  const xml = async (path: string) => parseMarkup(await zip.text(path), step, { xmlMode: true });

  const packagePath = named(await xml(CONTAINER), "rootfile")[0]?.attribs["full-path"] ?? "";
  const book = await xml(packagePath);
  const paths = chapterPaths(book, packagePath);
  // Many open books encrypt their fonts, so only an encrypted chapter means a lock.
  const encrypted = zip.has(ENCRYPTION) ? named(await xml(ENCRYPTION), "CipherReference") : [];
  if (encrypted.some(({ attribs }) => paths.has(resolve(attribs.URI ?? "", "")))) {
    throw new SelfRagError("unreadable_file", "it is locked with DRM. Add a copy without DRM.");
  }

  const sheets = new Map<string, string>();
  async function stylesOf(page: Document, chapter: string): Promise<string> {
    const links = named(page, "link").map(({ attribs }) => resolve(attribs.href ?? "", chapter));
    const held = links.filter((path) => /\.css$/i.test(path) && zip.has(path));
    for (const path of held) {
      // A sheet in a legacy charset is no reason to refuse the book.
      if (!sheets.has(path)) sheets.set(path, await zip.text(path).catch(() => ""));
    }
    return held.map((path) => sheets.get(path)).join("\n");
  }

  const blocks: Block[][] = [];
  const unread: Unread[] = [];
  for (const [i, path] of [...paths].entries()) {
    if (!zip.has(path)) {
      unread.push({ part: `chapter ${path}`, reason: "it is missing. Download the book again." });
      continue;
    }
    const page = await parseMarkup(await zip.text(path), step, { recognizeSelfClosing: true });
    const chapter = await readTree(page, step, await stylesOf(page, path));
    // A fragment leads nowhere without its chapter's file.
    for (const block of chapter.blocks) delete block.anchor;
    blocks.push(chapter.blocks);
    await pace(i + 1, paths.size);
  }
  const title = tidy(textContent(named(book, "title").slice(0, 1)));
  return { title, blocks: withoutContents(blocks.flat()), unread };
}

/** The chapters in reading order, without the table of contents. */
function chapterPaths(book: Document, packagePath: string): Set<string> {
  const items = new Map(named(book, "item").map(({ attribs }) => [attribs.id, attribs]));
  const paths = named(book, "itemref").flatMap(({ attribs }) => {
    const { href, properties = "", "media-type": type = "" } = items.get(attribs.idref) ?? {};
    const isChapter = href && type.includes("html") && !properties.split(" ").includes("nav");
    return isChapter ? [resolve(href, packagePath)] : [];
  });
  return new Set(paths);
}

/** Elements by their name without its namespace prefix. */
function named(xml: Document, wanted: string) {
  return findAll(({ name }) => localName(name) === wanted, xml.children);
}
