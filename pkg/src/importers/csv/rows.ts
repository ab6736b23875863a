import Papa from "papaparse";
import { SelfRagError } from "../../error";
import { tidy } from "../blocks";
import { limitPieces, MAX_LINES } from "../limits";
import type { Pace } from "../pace";

const DELIMITERS = ["\t", ";", ",", "|"];
const SAMPLED_ROWS = 50;
/** Excel's "sep=;" line, and the fence around a table that was copied from a chat. */
const WRAPPING = /^"?sep=."?\n|^```\w*\n|\n```\n?$/gi;

/** The runs of rows between empty ones, each cell as one tidy line. */
export async function rowsOf(
  source: string,
  pace: Pace,
): Promise<{ runs: string[][][]; delimiter: string }> {
  const text = source.replace(WRAPPING, "");
  limitPieces(text, /\n/g, MAX_LINES, "lines");
  const delimiter = delimiterOf(text);
  const runs: string[][][] = [[]];
  for (const [i, row] of parse(text, delimiter).entries()) {
    const cells = row.map(tidy);
    if (cells.some(Boolean)) runs.at(-1)!.push(cells);
    else runs.push([]);
    if (i % 1000 === 0) await pace();
  }
  return { runs: runs.filter((run) => run.length > 0), delimiter };
}

function parse(text: string, delimiter: string): string[][] {
  const quoted = withStrayMarksQuoted(text, delimiter);
  const { data, errors } = Papa.parse<string[]>(quoted, { delimiter, newline: "\n" });
  const [error] = errors;
  if (!error) return data;
  // TSV as registered has no quoting, so there a stray quotation mark is just a character.
  if (delimiter === "\t") return text.split("\n").map((line) => line.split("\t"));
  throw new SelfRagError(
    "unreadable_file",
    `row ${(error.row ?? 0) + 1} has a quotation mark that is not closed. Close it, or export the file again.`,
  );
}

/** A cell that only opens with a quotation, as `"TV" stand` does, is text as it stands. */
function withStrayMarksQuoted(text: string, delimiter: string): string {
  const [inCell, unmarked] = [`[^${delimiter}\n]`, `[^"${delimiter}\n]*`];
  const quoted = `"[^"]*(?:""[^"]*)*" *(?!${inCell})`;
  const stray = `"${unmarked}"${unmarked}(?:"${unmarked}"${unmarked})*(?!${inCell})`;
  return text.replace(new RegExp(`(?<!${inCell})(?:${quoted}|(${stray}))`, "g"), (cell, isStray) =>
    isStray ? `"${cell.replaceAll('"', '""')}"` : cell,
  );
}

/**
 * The delimiter that cuts the most rows to one width. Papa's own guess is misled by a title
 * above the header and by decimal commas.
 */
function delimiterOf(text: string): string {
  const agreement = DELIMITERS.map((delimiter) => {
    const { data } = Papa.parse<string[]>(withStrayMarksQuoted(text.slice(0, 1 << 20), delimiter), {
      delimiter,
      preview: SAMPLED_ROWS,
      skipEmptyLines: true,
    });
    const widths = data.map((row) => row.length).filter((width) => width > 1);
    return Math.max(0, ...widths.map((width) => widths.filter((w) => w === width).length));
  });
  const best = Math.max(...agreement);
  return best > 0 ? DELIMITERS[agreement.indexOf(best)]! : ",";
}
