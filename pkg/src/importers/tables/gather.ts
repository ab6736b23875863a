/** Finds which rows of a file make up each table, and what the table is called. */
import { countWords, endsSentence } from "../blocks";
import type { Block, TableHead, TableRecord } from "../document";

const CAPTION = /^(table|tab\.|tabelle|tableau|tabla|exhibit|schedule|表|표) ?[A-Z]?[\dIVX]/i;
const CONTINUED = /\bcont(inued|['’]?d)\b/i;
const LONGEST_NAME = 200;
const LONGEST_TITLE_WORDS = 10;
/** Footnotes may stand between the halves of a table. */
const MOST_BLOCKS_BETWEEN = 6;

export interface Gathered {
  name: string;
  headers: string[];
  records: TableRecord[];
}

export function gather(blocks: Block[], title = ""): Gathered[] {
  const tables = new Map<TableHead, Gathered>();
  let heading = title;
  let last: { at: number; table: Gathered } | undefined;
  blocks.forEach(({ kind, text, record }, at) => {
    if (kind === "heading") heading = text;
    if (!record) return;
    const { head } = record;
    if (!tables.has(head)) {
      const name = head.name ?? captionIn(blocks[at - 1]) ?? heading;
      const own = { name: name.slice(0, LONGEST_NAME), headers: head.headers, records: [] };
      const isMore = last && goesOn(last.table, own, blocks, last.at, at);
      tables.set(head, isMore ? last!.table : own);
    }
    const table = tables.get(head)!;
    if (table.records.at(-1) !== record) table.records.push(record);
    last = { at, table };
  });
  return [...new Set(tables.values())];
}

/** A numbered caption, or a short line that is neither a sentence nor a label with its value. */
function captionIn(block: Block | undefined): string | undefined {
  if (block?.kind !== "paragraph") return;
  const { text } = block;
  const isTitle =
    countWords(text) <= LONGEST_TITLE_WORDS && !endsSentence(text) && !text.includes(": ");
  return isTitle || CAPTION.test(text) ? text : undefined;
}

/** Whether a header only repeats the one before it, at once or at the top of the next page. */
function goesOn(earlier: Gathered, table: Gathered, blocks: Block[], from: number, to: number) {
  if (to - from - 1 > MOST_BLOCKS_BETWEEN || earlier.headers.join() !== table.headers.join())
    return false;
  const { page = NaN } = blocks[from]!;
  const isAside = ({ kind, text, page: own }: Block) =>
    CONTINUED.test(text) ||
    text === earlier.name ||
    (own === page && kind !== "heading" && !CAPTION.test(text) && !text.endsWith(":"));
  const between = blocks.slice(from + 1, to);
  return between.length === 0 || (blocks[to]!.page === page + 1 && between.every(isAside));
}
