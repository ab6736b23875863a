/** The options that make an Emscripten module start from these bytes, and keep quiet. */
export async function emscriptenOptions(wasm: Uint8Array<ArrayBuffer>) {
  const module = await WebAssembly.compile(wasm);
  return {
    print: () => undefined,
    printErr: () => undefined,
    instantiateWasm(
      imports: WebAssembly.Imports,
      receive: (instance: WebAssembly.Instance) => void,
    ) {
      const instance = new WebAssembly.Instance(module, imports);
      // The script is not ready for it until this has returned.
      queueMicrotask(() => receive(instance));
      return {};
    },
  };
}
