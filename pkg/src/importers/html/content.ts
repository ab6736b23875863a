import type { Document, Element } from "domhandler";
import { findOne } from "domutils";
import { withoutContents } from "../contents";
import type { Block, ImportedDocument } from "../document";
import { loaded } from "../faults";
import type { Pace } from "../pace";
import { BlockCollector } from "./blocks";
import { contentOf } from "./clutter";
import { eraseNoteMarks } from "./note-marks";
import { revealSpoken } from "./spoken";
import { eraseStruck } from "./struck";
import { joinSplitTables } from "./table";
import { lineOf } from "./text";

const PLAIN = { isStruck: () => false, hiding: () => undefined };

/** Reads a parsed page. Markdown, books, mail and office files come through here too. */
export async function readTree(
  page: Document,
  pace: Pace,
  linkedStyles = "",
): Promise<ImportedDocument & { quoted: WeakSet<Block> }> {
  const titleElement = findOne(({ name }) => name === "title" || name === "body", page.children);
  const title = titleElement?.name === "title" ? lineOf(titleElement) : undefined;
  const isStyled = linkedStyles || findOne(hasStyle, page.children);
  const styled = isStyled && (await loaded(import("./styled"), "the reader of style sheets"));
  const { isStruck, hiding } = styled ? await styled.applyStyles(page, linkedStyles, pace) : PLAIN;
  eraseStruck(page, isStruck);
  revealSpoken(page);
  const content = contentOf(page, hiding);
  eraseNoteMarks(content);
  joinSplitTables(content);
  const collector = new BlockCollector(pace);
  await collector.collect(content.children);
  return { title, blocks: withoutContents(collector.blocks), quoted: collector.quoted };
}

/** Markdown gives classes to its code and aligns its cells, which changes no text. */
function hasStyle({ name, attribs }: Element): boolean {
  if (name === "style" || "hidden" in attribs || /strike|through/.test(attribs.class ?? ""))
    return true;
  return !/^(text-align:\w+)?$/.test(attribs.style ?? "");
}
