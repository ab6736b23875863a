import type { Document } from "domhandler";
import { findOne } from "domutils";
import { withoutContents } from "../contents";
import type { Block, ImportedDocument } from "../document";
import type { Pace } from "../pace";
import { BlockCollector } from "./blocks";
import { contentOf } from "./clutter";
import { hidingIn } from "./hidden";
import { tagScripts } from "./scripts";
import { eraseStruck } from "./struck";
import { stylesOf } from "./styles";
import { joinSplitTables } from "./table";
import { lineOf } from "./text";

/** Reads a parsed page. Markdown, books, mail and office files come through here too. */
export async function readTree(
  page: Document,
  pace: Pace,
  linkedStyles = "",
): Promise<ImportedDocument & { quoted: WeakSet<Block> }> {
  const titleElement = findOne(({ name }) => name === "title" || name === "body", page.children);
  const title = titleElement?.name === "title" ? lineOf(titleElement) : undefined;
  const styles = await stylesOf(page, linkedStyles, pace);
  eraseStruck(page, styles);
  const content = contentOf(page, hidingIn(page, styles));
  tagScripts(content, styles);
  joinSplitTables(content);
  const collector = new BlockCollector(pace);
  await collector.collect(content.children);
  return { title, blocks: withoutContents(collector.blocks), quoted: collector.quoted };
}
