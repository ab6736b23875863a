/** What an outside source gives is checked, and only what is known of it is kept. */
import { sha256 } from "../../engine/http";
import { titled, titleOf } from "../../engine/library/records";
import type { Results } from "../../lookup";

const MAX_RESULT_CHARS = 100_000;
const MAX_LABEL_CHARS = 2000;
const LABELS = ["source", "document", "title", "heading", "clause", "anchor", "version"];
const NUMBERS = ["page", "start"];

export async function toResults(
  results: unknown,
  count: number,
  { name, domain }: { name: string; domain: string },
): Promise<Results> {
  if (!Array.isArray(results)) throw new Error("it gave no list of results");
  const rows: Record<string, unknown>[] = results.slice(0, count).map(Object);
  const withText = rows.filter(({ text }) => typeof text === "string");
  if (rows.length > 0 && withText.length === 0) throw new Error("its results have no text");
  const toOne = async (row: Record<string, unknown>) => {
    const text = (row.text as string).slice(0, MAX_RESULT_CHARS).toWellFormed();
    const labels = LABELS.filter((key) => row[key] !== "" && isLabel(row[key])).map((key) => [
      key,
      String(row[key]).slice(0, MAX_LABEL_CHARS).toWellFormed(),
    ]);
    const numbers = NUMBERS.filter((key) => isCount(row[key])).map((key) => [key, row[key]]);
    const marks = row.ocr === true ? [["ocr", true]] : [];
    const given = Object.fromEntries([...labels, ...numbers, ...marks]);
    const { source = name } = given;
    const defaults = { source, document: source, title: titleOf(source) };
    return titled({ ...defaults, version: await sha256(text), ...given, text, domain });
  };
  return { passages: await Promise.all(withText.map(toOne)) };
}

function isLabel(value: unknown): boolean {
  return typeof value === "string" || typeof value === "number";
}

function isCount(value: unknown): boolean {
  return Number.isInteger(value) && (value as number) >= 0 && (value as number) < 2 ** 30;
}
