/**
 * Tells a footnote's mark from an exponent. A mark is left out, as that of a word processor's own
 * footnote is, since "$250^1" reads as a power and is no longer an amount.
 */
import type { Block } from "./document";

/** Raised text, and what stands beside it on its line or in its cell. */
export interface Raised {
  before: string;
  text: string;
  after: string;
  /** It is a link of its own, which an exponent never is. */
  isLink?: boolean;
}

/** How many characters on either side tell what raised text is. */
export const CONTEXT = 40;

const MARK = /^[([]?(\d{1,3}|[a-z])( ?[,–] ?(\d{1,3}|[a-z]))*[)\]]?$/;
const CURRENCY = String.raw`(\p{Sc}|\b(USD|EUR|GBP|CHF|CAD|AUD|JPY|CNY|INR|kr|Rs)\b\.?|[円元원])`;
const MONEY = new RegExp(
  String.raw`${CURRENCY} ?\d([\d.,'’ ]*\d)?( ?(k|M|bn|[mb]illion)|m)?$|\d ?${CURRENCY}$`,
  "u",
);
const OPENS_WITH_CURRENCY = new RegExp(String.raw`^ ?${CURRENCY}(?! ?\d)`, "u");
const PERCENTAGE = /\d ?[%‰]$/;
/** Ten, a digit, a variable, a unit, a function or a bracket. */
const USUAL_BASE =
  /(?<![\d.,])(10|\d)$|(?<!\p{L})([\p{sc=Latin}\p{sc=Greek}µ]{1,2}|(sin|cos|tan)h?|log|sec|min|mol|rad|chi|inch(es)?|f(oo|ee)t|(yd|yard|mile|second|\w*met(re|er))s?)$|(\d|\b\p{L}{1,2})[)\]]$/u;
const TEN = /(?<![\d.,])10$/;
const TIMES_TEN = /([×·⋅]|\d ?[x*]) ?10$/;
const AFTER_OPERATOR = /[=×·*/+−÷√≈≤≥<>] ?[\p{L}\d.,]+$/u;
const BEFORE_OPERATOR = /^ ?[=×·/+−÷≈≤≥<>]/;

/** The marks of the notes among these: a note opens with its mark. */
export function notesAmong(raised: Raised[]): Set<string> {
  const notes = raised.filter(
    ({ before, text, after }) => !before.trim() && MARK.test(text) && /\S/.test(after),
  );
  // Notes may be far away. After mark 11, "$250" and a raised 12 are no dollars and cents.
  const following = raised
    .filter(({ before, text }) => /^(9|\d\d)$/.test(text) && /\p{L}{3}[.,;]?$/u.test(before))
    .map(({ text }) => `${Number(text) + 1}`);
  return new Set([...notes.flatMap(({ text }) => marksIn(text)), ...following]);
}

/** What to write for a note's mark, or for a price's cents. Nothing for what is to stay raised. */
export function levelText(raised: Raised, notes: Set<string>): string | undefined {
  const { text, after, isLink } = raised;
  const before = raised.before.replace(/\s/g, " ");
  if (!before.trim() || !MARK.test(text)) return undefined;
  const gap = /^[\p{L}\d]/u.test(after) && /[!-~]$/.test(before) ? " " : "";
  if (isLink) return gap;
  // A mark follows its word, while an isotope's mass opens one.
  const opensWord = /[ ([/-]$/.test(before) && /^\p{L}/u.test(after);
  if (opensWord || TIMES_TEN.test(before)) return undefined;

  const hasNote = marksIn(text).every((mark) => notes.has(mark));
  const isMoney = MONEY.test(before) || (/\d$/.test(before) && OPENS_WITH_CURRENCY.test(after));
  if (isMoney && !hasNote) {
    // $10^12 is a trillion, and the 2 of "$5m²" belongs to its unit.
    if ((TEN.test(before) && !/^[02-9]\d$/.test(text)) || before.endsWith("m")) return undefined;
    if (/^\d\d$/.test(text) && /(?<![.,]\d?)\d$/.test(before))
      return (/\.\d{3}$/.test(before) ? "," : ".") + text + gap;
  }
  if (isMoney || PERCENTAGE.test(before)) return gap;
  const base = before.trimEnd();
  const isTerm = USUAL_BASE.test(base) || AFTER_OPERATOR.test(base) || BEFORE_OPERATOR.test(after);
  return hasNote && !isTerm ? gap : undefined;
}

function marksIn(text: string): string[] {
  return text.match(/\d+|[a-z]/g) ?? [];
}

/** The digits that are raised in any font, as in "$250¹". Those of ¹⁄₂ and 10⁻³ are no marks. */
const TYPED = /(?<![⁰¹²³⁴-⁹⁺⁻ⁿ])[⁰¹²³⁴-⁹]+(?![⁰¹²³⁴-⁹⁺⁻ⁿ⁄/])/g;
/** What is raised in a sheet's cell, which is read without the notes in other cells. */
export const AFTER_CARET = /\^(?:\d+(?:,\d+)*|[a-z])(?![\d/]|\.\d|(?<=[a-z])\p{L})/gu;

/** Without the marks that `pattern` finds in the text itself. `blocks` are those of one file. */
export function withoutTypedMarks(blocks: Block[], pattern = TYPED): Block[] {
  const holders = new Set(
    blocks.filter((it) => it.kind !== "code" && it.text.search(pattern) >= 0),
  );
  if (holders.size === 0) return blocks;
  const raisedAt = (text: string, digits: string, at: number): Raised => ({
    before: text.slice(Math.max(at - CONTEXT, 0), at).replace(/^.*\n/s, ""),
    text: digits.normalize("NFKC").replace("^", ""),
    after: text.slice(at + digits.length, at + digits.length + CONTEXT),
  });
  const all = [...holders].flatMap(({ text }) =>
    Array.from(text.matchAll(pattern), ({ 0: digits, index }) => raisedAt(text, digits, index)),
  );
  // Notes that follow one another may have been joined into a paragraph.
  const openingLines = ({ before, ...rest }: Raised) => ({
    before: /[.;:] $/.test(before) ? "" : before,
    ...rest,
  });
  const notes = notesAmong(all.map(openingLines));
  const level = (text: string) =>
    text.replace(
      pattern,
      (digits, at: number) => levelText(openingLines(raisedAt(text, digits, at)), notes) ?? digits,
    );
  return blocks.map((block) => {
    if (!holders.has(block)) return block;
    const { record } = block;
    if (record) {
      record.cells = record.cells.map(level);
      record.head.headers = record.head.headers.map(level);
    }
    return { ...block, text: level(block.text) };
  });
}
