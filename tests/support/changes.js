/** A library in a folder, with no model: every passage gets the same vector. */
import { readFileSync } from "node:fs";
import { openFolder } from "../../pkg/src/node/folder.ts";
import { initSync, Library } from "../../pkg/wasm/selfrag.js";

const VECTOR = Array(16).fill(0.25);
let wasm;

export async function openLibrary(wasmFile, folder) {
  wasm ??= initSync({ module: readFileSync(wasmFile) });
  return Library.open(await openFolder(folder), "test");
}

export function apply(library, { add: id, texts, remove }) {
  if (!id) return remove ? library.remove(remove) : library.purge();
  const document = { id, source: id, title: "", domain: "", metadata: "{}", labels: [], hash: "" };
  const staged = library.stage(
    document,
    texts.map((text) => ({ kind: "row", text })),
  );
  return library.commit(staged, Float32Array.from(texts.flatMap(() => VECTOR)));
}

/** Each document's id with its passages, in order. */
export async function contentsOf(library) {
  const passages = await library.search("", Float32Array.from(VECTOR), { k: 1000 });
  const textsOf = (id) => passages.filter((it) => it.document === id).map(({ text }) => text);
  return (await library.documents()).map(([{ id }]) => [id, textsOf(id).sort()]).sort();
}
