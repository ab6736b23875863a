/** The most that one wasm thread can do here. `limits.js` writes the module. */
const STEPS = 5_000_000;
const STREAMED_BYTES = 128 << 20;
const TRIES = 8;

export async function machine() {
  const { instance } = await WebAssembly.instantiateStreaming(fetch("/out/limits.wasm"));
  const { memory, fused, narrow, stream, chains } = instance.exports;
  memory.grow(STREAMED_BYTES >> 16);
  new Uint8Array(memory.buffer).fill(1);
  function bestRate(work, amount) {
    const times = Array.from({ length: TRIES }, () => {
      const start = performance.now();
      work();
      return performance.now() - start;
    });
    return (1000 * amount) / Math.min(...times);
  }
  const multiplyRate = (way) => bestRate(() => way(STEPS), STEPS * chains.value * 16);
  return {
    multiplies: async () => Math.max(...[fused, narrow].map(multiplyRate)),
    bytes: async () => bestRate(() => stream(STREAMED_BYTES), STREAMED_BYTES),
  };
}
