import { gatherLists, isProse, paragraph } from "../blocks";
import { withoutContents } from "../contents";
import type { Block } from "../document";
import type { Pace } from "../pace";
import { runsOf } from "../runs";
import { createUnwrap } from "../unwrap";
import { withDrawnBullets } from "./bullets";
import { inColumnOrder } from "./columns";
import { findTables } from "./find-tables";
import { bodyLines } from "./furniture";
import { Outline } from "./headings";
import type { Line } from "./lines";
import { markMonospace } from "./monospace";
import type { Page } from "./page";
import { paragraphsOf } from "./paragraphs";
import { bodyFontOf, leadingOf } from "./style";
import { pdfTableBlocks } from "./table";

/** Recovers a document's structure from where its text lies on the pages. */
export async function layOut(pages: Page[], pace: Pace): Promise<Block[]> {
  markMonospace(pages);
  const font = bodyFontOf(pages);
  const lines = bodyLines(pages, font.size)
    .flatMap(inColumnOrder)
    .filter((line) => line.text);
  await pace();
  const body = { ...font, leading: leadingOf(lines) };
  const unwrap = createUnwrap(lines.map((line) => line.text));
  const outline = new Outline(body);

  const textOf = (lines: Line[]) => unwrap(lines.map((line) => line.text));
  const isCode = (lines: Line[]) =>
    !body.monospace && lines.every((line) => line.monospace) && !isProse(textOf(lines));

  function blocksOf(text: Line[]): Block[] {
    // A listing stays whole across its blank lines.
    const runs = runsOf(paragraphsOf(text, body), (a, b) => isCode(a) && isCode(b));
    const blocks = runs.map((run) => {
      const [lines] = run;
      const block = isCode(lines)
        ? code(run.flat())
        : (outline.headingOf(lines, textOf(lines)) ?? paragraph(textOf(lines)));
      return { ...block, page: lines[0].page };
    });
    return withDrawnBullets(
      blocks,
      runs.map(([[first]]) => first),
    );
  }

  const blocks: Block[][] = [];
  for (const part of findTables(lines, body)) {
    blocks.push(Array.isArray(part) ? blocksOf(part) : pdfTableBlocks(part, unwrap));
    await pace();
  }
  return withoutContents(
    gatherLists(blocks.flat().filter(({ text }) => /[\p{L}\p{N}]/u.test(text))),
  );
}

function code(lines: Line[]): Block {
  const margin = lines.reduce((left, line) => Math.min(left, line.left), Infinity);
  const typed = ({ cells, size }: Line) =>
    cells.map(({ left, text }, i) => {
      // A character of a monospaced font is about 0.6 of its size wide.
      const spaces = Math.round((left - (cells[i - 1]?.right ?? margin)) / (0.6 * size));
      return " ".repeat(Math.min(Math.max(spaces || 0, 0), 80)) + text;
    });
  return { kind: "code", text: lines.map((line) => typed(line).join("")).join("\n") };
}
