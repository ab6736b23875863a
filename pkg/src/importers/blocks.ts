import type { Block } from "./document";
import { runsOf } from "./runs";

/** A numbered item longer than this is a clause to be cited, not a line of a list. */
const LONGEST_LIST_ITEM_WORDS = 40;

const NAMED_CLAUSE = /^(?:§|article|section|clause|rule) ?(\d{1,4}(?:\.\d{1,3})*)[.:)]?(?: |$)/i;
// The capital that follows tells "4.2 Fees" from "4.2 million".
const DOTTED_CLAUSE = /^((?:[A-Z]\.?)?\d{1,3}(?:\.\d{1,3})+)[.):]? (?!\p{Ll})/u;
const SIMPLE_CLAUSE = /^(\d{1,3})[.)] /;
const HEADING_CLAUSE = /^([A-Z]?\d{1,2}) (?=\p{Lu})/u;

/** One line, single-spaced and composed, without soft hyphens, zero-width spaces or control characters. */
export function tidy(text: string): string {
  return text
    .normalize()
    .replace(/[\u00AD\u200B\uFEFF]/g, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
}

export function countWords(text: string): number {
  return text.match(/\S+/g)?.length ?? 0;
}

export function endsSentence(text: string): boolean {
  return /[.!?:;。！？]["'’”)\]]{0,3}$/.test(text);
}

/** Whether text in a monospaced font is sentences rather than code. */
export function isProse(text: string): boolean {
  const symbols = text.match(/[{}<>=_$\\|#]|\w\(| --?\w/g)?.length ?? 0;
  const sentences = text.match(/\p{Ll}[.,!?](\s|$)/gu)?.length ?? 0;
  const words = countWords(text);
  return words >= 20 && symbols < words / 50 && sentences > words / 50;
}

export function clauseOf(text: string): string | undefined {
  return (NAMED_CLAUSE.exec(text) ?? DOTTED_CLAUSE.exec(text) ?? SIMPLE_CLAUSE.exec(text))?.[1];
}

export function paragraph(text: string): Block {
  const clause = clauseOf(text);
  return { kind: "paragraph", text, ...(clause && { clause }) };
}

export function heading(text: string, level: number): Block {
  const clause = clauseOf(text) ?? HEADING_CLAUSE.exec(text)?.[1];
  return { kind: "heading", text, level, ...(clause && { clause }) };
}

/** Makes one list of the items' blocks, unless they are clauses or hold more than running text. */
export function list(items: Block[]): Block[] {
  const [first] = items;
  if (!first || items.some(standsAlone)) return items;
  const { page, anchor } = first;
  const text = items.map((item) => item.text).join("\n");
  const ocr = items.some((item) => item.ocr);
  return [
    { kind: "list", text, ...(page && { page }), ...(anchor && { anchor }), ...(ocr && { ocr }) },
  ];
}

function standsAlone({ kind, clause, text }: Block): boolean {
  if (kind !== "paragraph") return kind !== "list";
  return clause !== undefined && countWords(text) > LONGEST_LIST_ITEM_WORDS;
}

const BULLET = /^(?:[•◦▪▫■●○‣⁃∙·➢►✓\uE000-\uF8FF] ?|[-–*+] )/;
const ITEM_NUMBER = /^(?:\d{1,3}[.)]|\((?:\d{1,2}|[a-z]|[ivx]{2,5})\)|(?:[a-z]|[ivx]{2,5})[.)]) /;

export function opensWithBullet(text: string): boolean {
  return BULLET.test(text);
}

/** Whether a line opens with a typed bullet or item number. */
export function opensItem(text: string): boolean {
  return BULLET.test(text) || ITEM_NUMBER.test(text);
}

/** Before figures, a dash that stands alone or among plus signs is no bullet. */
function areSigned(items: Block[]): boolean {
  return (
    items.every(({ text }) => /^[-–+] \p{Sc}?\d/u.test(text)) &&
    (items.length === 1 || items.some(({ text }) => text.startsWith("+")))
  );
}

/** Gathers each run of paragraphs that open with a typed bullet or number into a list. */
export function gatherLists(blocks: Block[]): Block[] {
  const isItem = (block: Block) => block.kind === "paragraph" && opensItem(block.text);
  // A number after the lettered items of a clause opens the next clause.
  const continues = (a: Block, b: Block) => isItem(a) && isItem(b) && !(b.clause && !a.clause);
  return runsOf(blocks, continues).flatMap((run) => {
    if (run.length === 1 && !(isItem(run[0]) && BULLET.test(run[0].text))) return run;
    if (areSigned(run)) return run;
    const items = run.map((item) => ({ ...item, text: item.text.replace(BULLET, "") }));
    return list(items.filter((item) => item.text));
  });
}
