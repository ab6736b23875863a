import { gatherLists, isProse, paragraph } from "../blocks";
import { withoutContents } from "../contents";
import type { Block } from "../document";
import type { Pace } from "../pace";
import type { Run } from "../runs";
import { createUnwrap } from "../unwrap";
import { inColumnOrder } from "./columns";
import { findTables } from "./find-tables";
import { bodyLines } from "./furniture";
import { Outline } from "./headings";
import type { Line } from "./lines";
import type { Page } from "./page";
import { paragraphsOf } from "./paragraphs";
import { bodyFontOf, leadingOf } from "./style";
import { pdfTableBlocks } from "./table";

/** Recovers a document's structure from where its text lies on the pages. */
export async function layOut(pages: Page[], pace: Pace): Promise<Block[]> {
  const font = bodyFontOf(pages);
  const lines = bodyLines(pages, font.size)
    .flatMap(inColumnOrder)
    .filter((line) => line.text);
  await pace();
  const body = { ...font, leading: leadingOf(lines) };
  const unwrap = createUnwrap(lines.map((line) => line.text));
  const outline = new Outline(body);

  function blockOf(lines: Run<Line>): Block {
    const text = unwrap(lines.map((line) => line.text));
    const isCode = !body.monospace && lines.every((line) => line.monospace) && !isProse(text);
    const block = isCode ? code(lines) : (outline.headingOf(lines, text) ?? paragraph(text));
    return { ...block, page: lines[0].page };
  }

  const blocks: Block[][] = [];
  for (const part of findTables(lines)) {
    blocks.push(
      Array.isArray(part) ? paragraphsOf(part, body).map(blockOf) : pdfTableBlocks(part, unwrap),
    );
    await pace();
  }
  return withoutContents(
    gatherLists(blocks.flat().filter(({ text }) => /[\p{L}\p{N}]/u.test(text))),
  );
}

function code(lines: Run<Line>): Block {
  const margin = lines.reduce((left, line) => Math.min(left, line.left), Infinity);
  // A character of a monospaced font is about 0.6 of its size wide.
  const indent = (line: Line) =>
    Math.min(Math.round((line.left - margin) / (0.6 * line.size)) || 0, 80);
  return {
    kind: "code",
    text: lines.map((line) => " ".repeat(indent(line)) + line.text).join("\n"),
  };
}
