import { readFile } from "node:fs/promises";
import { invalid, messageOf, SelfRagError } from "../error";

export interface Line {
  number: number;
  text: string;
}

export async function readText(file: string): Promise<string> {
  const { decodeText } = await import("../importers/decode");
  try {
    return decodeText(await readFile(file));
  } catch (cause) {
    throw new SelfRagError("unreadable_file", `Cannot read ${file}: ${messageOf(cause)}`);
  }
}

/** The parser's own message would quote the file, which may hold a secret. */
export async function readJson<T>(file: string): Promise<T> {
  const text = await readText(file);
  try {
    return parseRow<T>({ number: 1, text });
  } catch {
    throw invalid(`${file} is not a JSON object.`);
  }
}

/** The lines of a JSON Lines file that are not blank. */
export async function readLines(file: string): Promise<Line[]> {
  const lines = (await readText(file)).split("\n");
  return lines.map((text, index) => ({ number: index + 1, text })).filter((it) => it.text.trim());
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
