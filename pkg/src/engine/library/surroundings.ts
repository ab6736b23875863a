/** The passage at an offset of a document, with its neighbours. */
import type { Library } from "../../../wasm/selfrag";
import { SelfRagError } from "../../error";
import type { Passage } from "../../types";
import { type Around, REACH } from "../lookup";
import type { Listed, Scope } from "./records";

/** An overview multiplies the number of its parts by that of the passages, in 32 bits. */
const MAX_PASSAGES = 65_000;

export async function surroundings(library: Library, { text: id, start }: Around, scope: Scope) {
  const overview = (parts: number): Promise<Passage[]> =>
    library.overview("", true, parts, { ...scope, documents: [id] });
  const [, count = 0]: Listed | [] = (await library.document(id)) ?? [];
  if (count > MAX_PASSAGES && (await overview(1)).length > 0) {
    const message = `${id} is over the limit of ${MAX_PASSAGES} passages for reading around one.`;
    throw new SelfRagError("too_large", `${message} Search it instead.`);
  }
  // In as many parts as there are passages, it is all of them in order.
  const all = await overview(MAX_PASSAGES);
  const at = all.findLastIndex((it) => it.start <= start);
  return all.slice(Math.max(0, at - REACH), at + REACH + 1);
}
