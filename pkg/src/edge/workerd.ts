/** workerd has no files, no threads and no compiler: it takes WebAssembly only as an import. */
import type { Platform } from "../engine/platform";
import { invalid } from "../error";
import type { Surroundings } from "../host";
import { isWebUrl } from "../url";
import relaxedKernels from "./kernels-relaxed-simd.wasm";
import kernels from "./kernels-simd128.wasm";
import selfrag from "./selfrag.wasm";

const MODULES: Record<string, WebAssembly.Module> = {
  selfrag,
  "kernels-simd128": kernels,
  "kernels-relaxed-simd": relaxedKernels,
};

function resolve(location: string | URL): string {
  if (isWebUrl(String(location))) return String(location);
  throw invalid(`This runtime has no files, so it cannot open "${location}". Give a whole URL.`);
}

export const surroundings: Surroundings = {
  runtime: "workerd",
  resolve,
  locateTier: resolve,
  nameLibrary: resolve,
  persist: () => undefined,
  compileCedar: async () => (await import("./browser/cedar_wasm_bg.wasm")).default,
};

export const platform: Platform = {
  // Older compatibility dates refuse `cache`, and a signal belongs to the request that made it.
  fetch: (url) => fetch(url),
  compile: async (name) => MODULES[name] as WebAssembly.Module,
  locate: async (model) => model,
  downloads: {
    has: async (keys) => keys.map(() => false),
    get: async () => undefined,
    put: async () => undefined,
    delete: async () => undefined,
    exclusive: (_, work) => work(),
  },
  openStore: (name) => Promise.reject(invalid(`This runtime cannot store the library "${name}".`)),
  nextTurn: () => new Promise((resume) => setTimeout(resume)),
  cores: 1,
};
