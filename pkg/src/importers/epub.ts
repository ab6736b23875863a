import type { Document } from "domhandler";
import { findAll, textContent } from "domutils";
import { SelfRagError } from "../error";
import { tidy } from "./blocks";
import { withoutContents } from "./contents";
import { decodeText } from "./decode";
import type { Block, ImportedDocument, SourceFile } from "./document";
import { readPage } from "./html/page";
import { parseMarkup } from "./markup";
import { type Pace, silently } from "./pace";
import { unzip } from "./zip";

const CONTAINER = "META-INF/container.xml";
const ENCRYPTION = "META-INF/encryption.xml";

export async function read({ bytes }: SourceFile, pace: Pace): Promise<ImportedDocument> {
  const parts = unzip(
    bytes,
    (name) => [CONTAINER, ENCRYPTION].includes(name) || /\.opf$/i.test(name),
  );
  const xml = (path: string) => parseMarkup(textOf(parts, path), silently(pace), { xmlMode: true });

  const packagePath = named(await xml(CONTAINER), "rootfile")[0]?.attribs["full-path"] ?? "";
  const book = await xml(packagePath);
  const paths = chapterPaths(book, packagePath);
  // Many open books encrypt their fonts, so only an encrypted chapter means a lock.
  const encrypted = parts[ENCRYPTION] ? named(await xml(ENCRYPTION), "CipherReference") : [];
  if (encrypted.some(({ attribs }) => paths.has(resolve(attribs.URI ?? "", "")))) {
    throw new SelfRagError("unreadable_file", "it is locked with DRM. Add a copy without DRM.");
  }

  const chapters = unzip(bytes, (name) => paths.has(name));
  const blocks: Block[][] = [];
  for (const path of paths) {
    const page = await readPage(textOf(chapters, path), silently(pace), {
      recognizeSelfClosing: true,
    });
    // A fragment leads nowhere without its chapter's file.
    for (const block of page.blocks) delete block.anchor;
    blocks.push(page.blocks);
    await pace(blocks.length, paths.size);
  }
  const title = tidy(textContent(named(book, "title").slice(0, 1)));
  return { ...(title && { title }), blocks: withoutContents(blocks.flat()) };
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

function resolve(href: string, base: string): string {
  return decodeURIComponent(new URL(href, `file:///${base}`).pathname.slice(1));
}

/** Elements by their name without its namespace prefix. */
function named(xml: Document, localName: string) {
  return findAll(({ name }) => name.split(":").at(-1) === localName, xml.children);
}

function textOf(parts: Record<string, Uint8Array>, path: string): string {
  const part = parts[path];
  if (!part) throw new Error(`${path || "its package file"} is missing`);
  return decodeText(part);
}
