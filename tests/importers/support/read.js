import assert from "node:assert/strict";
import { importDocument } from "../../../pkg/src/importers/index.ts";

/** For fast-check: the same cases on every run. */
export const SEEDED = { seed: 20231017, numRuns: 60 };

/** Imports `content`, which is bytes or a string. */
export function read(name, content, { mediaType, ...options } = {}) {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  return importDocument({ name, bytes, mediaType }, options);
}

export async function texts(...file) {
  return (await read(...file)).blocks.map(({ text }) => text);
}

/** Each block as `kind: text`, with a heading's kind as `h1`, `h2` and so on. */
export async function outline(...file) {
  const { blocks } = await read(...file);
  return blocks.map(({ kind, level, text }) => `${level ? `h${level}` : kind}: ${text}`);
}

export function assertRefused(name, content, code, reason) {
  return assert.rejects(read(name, content), (error) => {
    assert.match(error.message, reason);
    assert.ok(error.message.startsWith(`Cannot read ${name}: `), error.message);
    assert.equal(error.code, code);
    return true;
  });
}

/** Each part that was not read, as `part: reason`. */
export async function unread(...file) {
  return (await read(...file)).unread.map(({ part, reason }) => `${part}: ${reason}`);
}

/** Each table with its rows, and with its columns as `name: type unit`. */
export async function tables(...file) {
  const { blocks, tables = [] } = await read(...file);
  return tables.map(({ name, columns }, i) => ({
    name,
    columns: columns.map(({ name, values, unit }) => `${name}: ${values}${unit ? ` ${unit}` : ""}`),
    rows: blocks.flatMap(({ row }) => (row?.table === i && row.cells.length ? [row.cells] : [])),
  }));
}
