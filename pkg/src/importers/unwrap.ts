/** Joins the lines of one paragraph. */
export type Unwrap = (lines: string[]) => string;

const WORD = /\p{L}+(?:[-‐‑]\p{L}+)*/gu;
const BROKEN_WORD_START = /(\p{L}+)[-‐\u00AD]$/u;
const BROKEN_ADDRESS = /(:\/\/|\bwww\.)(\S*[._=])?$/;
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}、。，]/u;

/**
 * A hyphen at a line's end may break a word ("soft-ware") or belong to it ("third-party").
 * The rest of the document is the dictionary that tells which.
 */
export function createUnwrap(documentLines: string[]): Unwrap {
  const known = new Set<string>();
  let startsBroken = false;
  for (const line of documentLines) {
    const endsBroken = BROKEN_WORD_START.test(line.slice(-2));
    const words = line.toLowerCase().match(WORD) ?? [];
    for (const word of words.slice(startsBroken ? 1 : 0, endsBroken ? -1 : undefined)) {
      const parts = word.split(/[-‐‑]/);
      if (parts.length === 1) known.add(word);
      for (let i = 1; i < parts.length; i++) known.add(`${parts[i - 1]}-${parts[i]}`);
    }
    startsBroken = endsBroken;
  }

  function keepsHyphen(start: string, end: string): boolean {
    // An address may have "checkin" where the text has "check-in".
    if (known.has(`${start}-${end}`)) return true;
    if (known.has(start + end)) return false;
    return [start, end].every((half) => half.length > 2 && known.has(half));
  }

  function withJoint(line: string, next: string): string {
    const start = BROKEN_WORD_START.exec(line.slice(-40))?.[1]?.toLowerCase();
    const end = /^\p{Ll}+/u.exec(next)?.[0];
    if (start && end) {
      if (/^(and|or)$/.test(end) && !known.has(start + end)) return `${line} `; // "pre- and post-"
      return keepsHyphen(start, end) ? line : line.slice(0, -1);
    }
    if (end && BROKEN_ADDRESS.test(line.slice(-100))) return line;
    if (/[\p{L}\d][-‐/—]$/u.test(line.slice(-2))) return line;
    return UNSPACED_SCRIPT.test(line.slice(-1)) ? line : `${line} `;
  }

  return (lines) =>
    lines.map((line, i) => (i + 1 < lines.length ? withJoint(line, lines[i + 1]!) : line)).join("");
}
