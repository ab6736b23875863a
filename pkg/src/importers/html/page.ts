import { findOne } from "domutils";
import type { ParserOptions } from "htmlparser2";
import { withoutContents } from "../contents";
import type { ImportedDocument } from "../document";
import { parseMarkup } from "../markup";
import type { Pace } from "../pace";
import { BlockCollector } from "./blocks";
import { contentOf } from "./clutter";
import { lineOf } from "./text";

/** Reads decoded HTML. Markdown, DOCX and EPUB come through here too. */
export async function readPage(
  html: string,
  pace: Pace,
  options?: ParserOptions,
): Promise<ImportedDocument> {
  const page = await parseMarkup(html, pace, options);
  const titleElement = findOne(({ name }) => name === "title" || name === "body", page.children);
  const title = titleElement?.name === "title" && lineOf(titleElement);
  const collector = new BlockCollector(pace);
  await collector.collect(contentOf(page).children);
  return { ...(title && { title }), blocks: withoutContents(collector.blocks) };
}
