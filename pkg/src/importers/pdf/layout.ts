import { gatherLists, isProse, paragraph } from "../blocks";
import { withoutContents } from "../contents";
import type { Block } from "../document";
import type { Pace } from "../pace";
import { runsOf } from "../runs";
import { withPreface } from "../title";
import { alignedTable } from "./aligned-table";
import { inColumnOrder } from "./columns";
import { withTablesJoined } from "./continued-tables";
import { findTables } from "./find-tables";
import { bodyLines } from "./furniture";
import { Outline } from "./headings";
import { createJoin } from "./join";
import { type Line, originOf } from "./lines";
import { markMonospace } from "./monospace";
import { withoutNoteMarks } from "./note-marks";
import type { Page } from "./geometry";
import { paragraphsOf } from "./paragraphs";
import { bodyFontOf, leadingOf } from "./style";
import { inReadingOrder } from "./reading-order";
import { inRowOrder } from "./row-order";
import { withRuledTables } from "./ruled-table";
import type { Row } from "./row";
import { pdfTableBlocks, type Table } from "./table";
import { withLateCellsInRows, withWrapsMarked } from "./wrapped-cells";
import { withDrawnBullets } from "./bullets";

/** Recovers a document's structure from where its text lies on the pages. */
export async function layOut(pages: Page[], pace: Pace): Promise<Block[]> {
  markMonospace(pages);
  const font = bodyFontOf(pages);
  const { body: marked, heads, renamed } = bodyLines(pages, font.size);
  const onPages = withoutNoteMarks(marked, font.size);
  const lines = onPages.flat();
  await pace();
  const body = { ...font, leading: leadingOf(lines) };
  const textOf = createJoin(lines);
  const outline = new Outline(body);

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
      return { ...block, ...originOf(run.flat()) };
    });
    return withDrawnBullets(
      blocks,
      runs.map(([[first]]) => first),
    );
  }

  const items: (Line | Table)[][] = [];
  for (const [i, { rules }] of pages.entries()) {
    const onPage = withRuledTables(
      inReadingOrder(withLateCellsInRows(onPages[i]!)).filter((line) => line.text),
      rules,
      textOf,
    );
    items.push(
      stretchesOf(onPage).flatMap((it): (Line | Table)[] =>
        isTable(it) ? [it] : withWrapsMarked(inRowOrder(inColumnOrder(it))),
      ),
    );
    await pace();
  }
  const parts = stretchesOf(items.flat(), renamed).flatMap((it): (Line[] | Table)[] =>
    isTable(it)
      ? [it]
      : findTables(it, body).map((part) =>
          Array.isArray(part) ? part : alignedTable(part, textOf),
        ),
  );

  const blocks: Block[][] = [];
  const written = new Map<Table, Map<Row, Block[]>>();
  for (const part of withTablesJoined(parts, renamed)) {
    if (Array.isArray(part)) blocks.push(blocksOf(part));
    else {
      const byRow = written.get(part.table) ?? pdfTableBlocks(part.table);
      written.set(part.table, byRow);
      blocks.push(part.rows.flatMap((row) => byRow.get(row) ?? []));
    }
    await pace();
  }
  const text = withoutContents(gatherLists(blocks.flat().filter(hasWords)));
  const letterheads = heads
    .map((line): Block => ({ kind: "paragraph", text: line.text, ...originOf([line]) }))
    .filter(hasWords);
  const preface = letterheads.filter(({ page }) => page === pages[0]!.number);
  const headed = withInserts(
    withPreface(text, preface),
    letterheads.slice(preface.length),
    // Under the heading that opens its page, or it would belong to the section before.
    ({ kind }) => kind !== "heading",
  );
  const comments = pages.flatMap(({ number, comments }) =>
    comments.map((text): Block => ({ kind: "paragraph", text, page: number })),
  );
  return withInserts(headed, comments, () => false);
}

function hasWords({ text }: Block): boolean {
  return /[\p{L}\p{N}]/u.test(text);
}

function isTable(part: Line | Line[] | Table): part is Table {
  return "rows" in part;
}

function stretchesOf(items: (Line | Table)[], renamed?: Set<number>): (Line[] | Table)[] {
  const runs = runsOf(
    items,
    (a, b) => !isTable(a) && !isTable(b) && (a.page === b.page || !renamed?.has(b.page)),
  );
  return runs.map((run) => (isTable(run[0]) ? run[0] : (run as Line[])));
}

/** Each goes before the first block of its page that `follows`, or else after the last. */
function withInserts(
  blocks: Block[],
  inserts: Block[],
  follows: (block: Block) => boolean,
): Block[] {
  const waiting = inserts.toReversed();
  const result: Block[] = [];
  for (const block of blocks) {
    const lastPage = block.page! - (follows(block) ? 0 : 1);
    while (waiting.length > 0 && waiting.at(-1)!.page! <= lastPage) result.push(waiting.pop()!);
    result.push(block);
  }
  return [...result, ...waiting.reverse()];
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
