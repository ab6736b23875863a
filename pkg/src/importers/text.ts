import {
  clauseOf,
  countWords,
  endsSentence,
  gatherLists,
  heading,
  opensItem,
  paragraph,
  tidy,
} from "./blocks";
import { withoutContents } from "./contents";
import { decodeText } from "./decode";
import type { Block, ImportedDocument, SourceFile } from "./document";
import { opensWithLabel } from "./labels";
import { limitPieces, MAX_LINES } from "./limits";
import { isLoneMark, markBlock, withMarksLabelled } from "./lone-marks";
import type { Pace } from "./pace";
import { runsOf } from "./runs";
import { tableBlocks } from "./table";
import { createUnwrap, type Unwrap } from "./unwrap";

const DIVISION =
  /^(?:(part|book|volume)|chapter|article|section|appendix|schedule) (?:\d+|[ivxlc]+|[a-z]|one|two|three|four|five|six|seven|eight|nine|ten)\b(?![,’'])/i;
const RULE = /^[-=_~*+|: ]{3,}$/;
/** It opens a message of a chat, or an entry of a log. */
const TIMESTAMP = /^\[?\d{1,4}[-/.]\d\d?[-/.]\d{1,4},?[ T]\d\d?:\d\d/;
const TAB = /\t/;
const CELL_SEPARATORS = [TAB, /\|/, / {2,}/];

export async function read({ bytes }: SourceFile, pace: Pace): Promise<ImportedDocument> {
  return { blocks: await textBlocks(decodeText(bytes), pace) };
}

export async function textBlocks(text: string, pace: Pace): Promise<Block[]> {
  limitPieces(text, /\n/g, MAX_LINES, "lines");
  const lines = text.split("\n").map((line) => line.trimEnd());
  const unwrap = createUnwrap(lines);
  const width = wrapWidth(lines);
  const stanzas = runsOf(lines, (a, b) => a !== "" && b !== "").filter(([first]) => first);

  // One such line may be a greeting.
  const hasSections = stanzas.filter(opensWithHeading).length > 1;

  const blocks: Block[][] = [];
  for (const [i, stanza] of stanzas.entries()) {
    const isHeaded = hasSections && opensWithHeading(stanza);
    const body = stanza.slice(Number(isHeaded));
    if (isHeaded) blocks.push([heading(tidy(stanza[0]), 3)]);
    blocks.push(asTable(body) ?? asCode(body) ?? asProse(body, width, unwrap));
    if (i % 100 === 0) await pace(i, stanzas.length);
  }
  return withoutContents(gatherLists(withMarksLabelled(blocks.flat())));
}

/** A few bare words right above sentences, items or labelled values, as people head their notes. */
function opensWithHeading([first = "", ...rest]: string[]): boolean {
  const isBare = /^\p{Lu}\p{L}*( [\p{L}&]+){0,4}$/u.test(first) && !DIVISION.test(first);
  const [next = ""] = rest;
  const isBody = opensItem(next) || opensWithLabel(next) || endsSentence(rest.at(-1) ?? "");
  return isBare && isBody && !RULE.test(next) && !/^(\s|\p{Ll})/u.test(next);
}

/** The column at which the text is hard-wrapped; infinite if a paragraph is one line. */
function wrapWidth(lines: string[]): number {
  const lengths = Uint32Array.from(lines.filter(Boolean), (line) => line.length).sort();
  const width = lengths[Math.floor(lengths.length * 0.9)] ?? 0;
  return width >= 55 && width <= 130 ? width : Infinity;
}

/** Lines that tabs, bars or runs of spaces cut into the same number of cells. */
function asTable(stanza: string[]): Block[] | undefined {
  const lines = stanza.filter((line) => !RULE.test(line));
  if (lines.length < 2 || lines.some((line) => opensItem(tidy(line)) || clauseOf(tidy(line))))
    return;
  for (const separator of CELL_SEPARATORS) {
    const rows = lines.map((line) =>
      line
        .trim()
        .replace(/^\||\|$/g, "")
        .split(separator)
        .map(tidy),
    );
    const [header = []] = rows;
    // Typists put two spaces after a sentence, which never ends a header.
    if (header.length < 2 || header.some((cell) => /[.!?]["'’”)]?$/.test(cell))) continue;
    if (rows.every((row) => row.length === header.length)) {
      return tableBlocks(rows, RULE.test(stanza[1]!) ? 1 : 0);
    }
    if (separator === TAB && isSheet(lines))
      return tableBlocks(lines.map((line) => line.split(TAB).map(tidy)));
  }
}

/** A sheet that is saved as text has one tab after each cell, though the first or last be empty. */
function isSheet(lines: string[]): boolean {
  const [header = [], ...rows] = lines.map((line) => line.split(TAB));
  const fits = (row: string[]) => row.length > 1 && row.length <= header.length;
  return header.length > 2 && header.slice(1).every(Boolean) && rows.every(fits);
}

function asCode(stanza: string[]): Block[] | undefined {
  const codeLines = stanza.filter((line) => /[{}[]$|\);$|^\s*(\$ |[\w.]+ ?= ?\S)/.test(line));
  if (codeLines.length * 2 > stanza.length) return [{ kind: "code", text: stanza.join("\n") }];
}

function asProse(stanza: string[], width: number, unwrap: Unwrap): Block[] {
  const [first = "", second = ""] = stanza.map(tidy);
  if (/^(={3,}|-{3,})$/.test(second) && first && countWords(first) <= 12) {
    const rest = asProse(
      stanza.slice(2).filter((line) => !RULE.test(line)),
      width,
      unwrap,
    );
    return [heading(first, second.startsWith("=") ? 1 : 2), ...rest];
  }
  const lines = stanza.filter((line) => /[\p{L}\p{N}]/u.test(line) || isLoneMark(line));
  const blocks = runsOf(lines, (line, next) => wrapsInto(line, tidy(next), width)).map((run) => {
    if (isLoneMark(run[0])) return markBlock(run[0]);
    const text = unwrap(run.map(tidy));
    const level = run.length === 1 ? headingLevel(text, lines.length === 1) : undefined;
    return level ? heading(text.replace(/^#+ /, ""), level) : paragraph(text);
  });
  return withMarksLabelled(blocks);
}

function wrapsInto(line: string, next: string, width: number): boolean {
  if (isLoneMark(line) || isLoneMark(next) || TIMESTAMP.test(next)) return false;
  const isFull = line.length + next.split(" ", 1)[0]!.length >= width * 0.85;
  if (opensItem(next) || clauseOf(next) || /^#+ /.test(next) || opensWithLabel(next)) {
    return (
      isFull &&
      !endsSentence(line) &&
      !opensItem(tidy(line)) &&
      /\p{Ll}$/u.test(line) &&
      !/^[-*•]/.test(next) &&
      !/:/.test(line)
    );
  }
  return isFull || (/^\p{Ll}/u.test(next) && (width < Infinity || !endsSentence(line)));
}

function headingLevel(text: string, standsAlone: boolean): number | undefined {
  const hashes = /^(#{1,6}) /.exec(text)?.[1];
  if (hashes) return hashes.length;
  const words = countWords(text);
  if (words > 12 || /[,;:]$/.test(text)) return;
  const division = DIVISION.exec(text);
  if (division && !/^ \p{Ll}/u.test(text.slice(division[0].length))) return division[1] ? 1 : 2;
  if (endsSentence(text)) return;
  const isCapitals = /^[\p{Lu}\d].*\p{Lu}{3}/u.test(text) && !/[\p{Ll}:]/u.test(text);
  const clause = clauseOf(text);
  if (clause && (standsAlone || isCapitals) && words <= 8) return clause.split(".").length + 1;
  return isCapitals && standsAlone ? 2 : undefined;
}
