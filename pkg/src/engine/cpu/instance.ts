/** One thread's instance of `selfrag-kernels`. */

import { outOfMemory } from "../../error";

export interface Kernels {
  memory: WebAssembly.Memory;
  allocate(bytes: number): number;
  /** The threads that have started, with the driver's. */
  threads(): number;
  help(): never;
  abandon(): void;
  __stack_pointer: WebAssembly.Global;
}

export interface HelperJob {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  /** Stacks grow downwards. */
  stackEnd: number;
}

export async function instantiateKernels(
  module: WebAssembly.Module,
  memory: WebAssembly.Memory,
): Promise<Kernels> {
  // The pool's counters lie in the first pages, which this view covers however the memory grows.
  const words = new Int32Array(memory.buffer);
  const env = {
    memory,
    wait: (at: number, whileItIs: number, ms: number) => Atomics.wait(words, at / 4, whileItIs, ms),
    wake: (at: number) => Atomics.notify(words, at / 4),
  };
  const { exports } = await WebAssembly.instantiate(module, { env });
  const kernels = exports as unknown as Kernels;
  function allocate(bytes: number): number {
    const start = kernels.allocate(bytes);
    if (start === 0) throw outOfMemory();
    return start;
  }
  return { ...kernels, allocate, memory };
}

/** All that a helper's thread ever does. */
export async function help({ module, memory, stackEnd }: HelperJob): Promise<void> {
  const kernels = await instantiateKernels(module, memory);
  kernels.__stack_pointer.value = stackEnd;
  try {
    kernels.help();
  } finally {
    kernels.abandon();
  }
}
