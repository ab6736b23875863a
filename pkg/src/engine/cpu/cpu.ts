import type { Device } from "../../../wasm/selfrag";
import type { Platform } from "../platform";
import { instantiateKernels, type Kernels } from "./instance";

/** A function that holds `i16x8.relaxed_dot_i8x16_i7x16_s`, as a module. */
const RELAXED_PROBE = Uint8Array.from([
  0, 97, 115, 109, 1, 0, 0, 0, 1, 6, 1, 96, 1, 123, 1, 123, 3, 2, 1, 0, 10, 11, 1, 9, 0, 32, 0, 32,
  0, 253, 146, 2, 11,
]);
/** In pages of 64 KiB. The module's own stack and data take 17. */
const INITIAL_PAGES = 32;
/** 4, 2 and 1 GB. A shared memory reserves all that it may grow to, which a phone may refuse. */
const MAXIMUM_PAGES = [65_536, 32_768, 16_384];
const STACK_BYTES = 64 * 1024;

type Simd = "relaxed-simd" | "simd128";

interface Needs extends Pick<Platform, "cores" | "spawnHelper"> {
  compile(name: string): Promise<WebAssembly.Module>;
  Device: typeof Device;
}

/** The kernels on this machine's processor. */
export class Cpu {
  #hasStarted = false;

  private constructor(
    private readonly needs: Needs,
    private readonly module: WebAssembly.Module,
    readonly kernels: Kernels,
    readonly simd: Simd,
    readonly threads: number,
  ) {}

  /** The fastest build that this engine accepts, and in which it computes the right numbers. */
  static async open(needs: Needs, threads = defaultThreads(needs.cores)): Promise<Cpu> {
    if (WebAssembly.validate(RELAXED_PROBE)) {
      const relaxed = await Cpu.load(needs, "relaxed-simd", threads);
      if (await relaxed.#isSound()) return relaxed;
    }
    return Cpu.load(needs, "simd128", threads);
  }

  static async load(needs: Needs, simd: Simd, threads: number): Promise<Cpu> {
    const shared = threads > 1 ? sharedMemory() : undefined;
    const module = await needs.compile(`kernels-${simd}${shared ? "-threads" : ""}`);
    const memory = shared ?? new WebAssembly.Memory({ initial: INITIAL_PAGES });
    const kernels = await instantiateKernels(module, memory);
    return new Cpu(needs, module, kernels, simd, shared ? threads : 1);
  }

  /** The helpers join in as they come up, so nothing waits for them. */
  device(): Device {
    const { module, kernels } = this;
    for (let count = 1; count < this.threads && !this.#hasStarted; count++) {
      const stackEnd = kernels.allocate(STACK_BYTES) + STACK_BYTES;
      this.needs.spawnHelper?.({ module, memory: kernels.memory, stackEnd });
    }
    this.#hasStarted = true;
    return this.needs.Device.cpu(kernels);
  }

  #isSound(): Promise<boolean> {
    return this.needs.Device.cpu(this.kernels)
      .check(0)
      .then(
        () => true,
        () => false,
      );
  }
}

/** Beyond four, half of the cores are mostly second threads of the others, which add little. */
function defaultThreads(cores: number): number {
  return Math.min(cores, Math.max(4, cores >> 1), 8);
}

/** Only an isolated page has `SharedArrayBuffer`. */
function sharedMemory(): WebAssembly.Memory | undefined {
  if (typeof SharedArrayBuffer === "undefined") return undefined;
  for (const maximum of MAXIMUM_PAGES) {
    try {
      return new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum, shared: true });
    } catch {
      continue;
    }
  }
  return undefined;
}
