/** Each URL is spelled out, since that is how a site's bundler finds the files to copy. */
const MODULES: Record<string, URL> = {
  selfrag: new URL("./selfrag.wasm", import.meta.url),
  cedar: new URL("./cedar_wasm_bg.wasm", import.meta.url),
  "kernels-simd128": new URL("./kernels-simd128.wasm", import.meta.url),
  "kernels-simd128-threads": new URL("./kernels-simd128-threads.wasm", import.meta.url),
  "kernels-relaxed-simd": new URL("./kernels-relaxed-simd.wasm", import.meta.url),
  "kernels-relaxed-simd-threads": new URL("./kernels-relaxed-simd-threads.wasm", import.meta.url),
};

export async function compile(name: string): Promise<WebAssembly.Module> {
  const url = MODULES[name] as URL;
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status} for ${url}`);
  // Streaming lets the browser keep the compiled code, but insists on the right type.
  return response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}
