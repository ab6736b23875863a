import { readBody, request, withRetries } from "../engine/http";

/** Each URL is spelled out, since that is how a site's bundler finds the files to copy. */
const MODULES: Record<string, URL> = {
  selfrag: new URL("./selfrag.wasm", import.meta.url),
  cedar: new URL("./cedar_wasm_bg.wasm", import.meta.url),
  "kernels-simd128": new URL("./kernels-simd128.wasm", import.meta.url),
  "kernels-simd128-threads": new URL("./kernels-simd128-threads.wasm", import.meta.url),
  "kernels-relaxed-simd": new URL("./kernels-relaxed-simd.wasm", import.meta.url),
  "kernels-relaxed-simd-threads": new URL("./kernels-relaxed-simd-threads.wasm", import.meta.url),
};

const network = { fetch: (url: string, init?: RequestInit) => fetch(url, init) };

export function compile(name: string): Promise<WebAssembly.Module> {
  let cache: RequestCache = "default";
  return withRetries(async () => {
    const requesting = request(network, String(MODULES[name]), { cache });
    // The browser may have kept the very copy that failed.
    cache = "reload";
    const response = await requesting;
    // Streaming lets the browser keep the compiled code, but insists on the right type.
    const isTyped = response.headers.get("content-type") === "application/wasm";
    const [streamed, body] = await Promise.all([
      isTyped && WebAssembly.compileStreaming(response.clone()),
      readBody(response),
    ]);
    return streamed || WebAssembly.compile(await body.arrayBuffer());
  });
}
