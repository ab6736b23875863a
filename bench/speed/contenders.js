/** Each contender as a function of a file in `contenders/`, with its options. */
import { existsSync } from "node:fs";
import { inRepository } from "../../tests/support/paths.js";

/** A peer runs at each width that it has, and its fastest counts. */
const atEachWidth = (peer, contender) =>
  Object.fromEntries([8, 4].map((bits) => [`${peer}, ${bits} bits`, { ...contender, bits }]));

export const TRANSFORMERS = atEachWidth("transformers.js", {
  file: "transformers",
  name: "inBrowser",
});
export const WLLAMA = atEachWidth("wllama", { file: "wllama", name: "wllama", isSlow: true });
/** It has one thread in wasm. */
export const CANDLE = atEachWidth("candle-transformers", {
  file: "candle",
  name: "candle",
  isSlow: true,
  threads: 1,
});
/** No browser's peer, but the ceiling. */
export const NATIVE = atEachWidth("native onnxruntime", {
  file: "transformers",
  name: "native",
  folder: inRepository("bench/out/onnx/"),
  isNative: true,
});

export const passesWith = (simd) => ({ file: "ours", name: "passes", simd });
export const loopOf = (tier) => ({ file: "ours", name: "loop", tier });

/** `large` takes part where it has been packed. */
export function packedTiers() {
  const isPacked = existsSync(inRepository("site/models/large/manifest.json"));
  if (!isPacked) console.log("large is left out: site/models/large holds no packed model.");
  return isPacked ? ["base", "large"] : ["base"];
}
