import { readFile } from "node:fs/promises";
import { invalid, messageOf, SelfRagError } from "../error";

export interface Line {
  number: number;
  text: string;
}

/** The lines of a JSON Lines file that are not blank. */
export async function readLines(file: string): Promise<Line[]> {
  const { decodeText } = await import("../importers/decode");
  try {
    const lines = decodeText(await readFile(file)).split("\n");
    return lines.map((text, index) => ({ number: index + 1, text })).filter((it) => it.text.trim());
  } catch (cause) {
    throw new SelfRagError("unreadable_file", `Cannot read ${file}: ${messageOf(cause)}`);
  }
}

export function parseRow<Row>({ number, text }: Line): Row & { id?: unknown } {
  try {
    const row = JSON.parse(text);
    if (row?.constructor !== Object) throw new Error("it is another kind of value");
    return row;
  } catch (cause) {
    throw invalid(`Line ${number} is not a JSON object: ${messageOf(cause)}.`);
  }
}
