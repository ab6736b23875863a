import { Miniflare } from "miniflare";
import { inRepository } from "./paths.js";

const WASM = ["selfrag", "kernels-simd128", "kernels-relaxed-simd", "browser/cedar_wasm_bg"];

/** Runs `script`, which imports the package as "./workerd.js", and gives its URL. */
export async function startWorkerd(t, script) {
  const inDist = (file) => inRepository("pkg/dist", file);
  const runtime = new Miniflare({
    cf: false,
    compatibilityDate: "2026-01-01",
    compatibilityFlags: ["enable_request_signal"],
    // Miniflare's own worker, in front, would hide a client's leaving.
    unsafeDirectSockets: [{}],
    modulesRoot: inDist(""),
    modules: [
      { type: "ESModule", path: inDist("main.js"), contents: script },
      { type: "ESModule", path: inDist("workerd.js") },
      ...WASM.map((name) => ({ type: "CompiledWasm", path: inDist(`${name}.wasm`) })),
    ],
  });
  t.after(() => runtime.dispose());
  return (await runtime.unsafeGetDirectURL()).origin;
}
