import type * as Glue from "../../wasm/selfrag";
import { invalid, messageOf, SelfRagError } from "../error";
import { Cpu } from "./cpu/cpu";
import type { Platform } from "./platform";

const MAX_THREADS = 64;

export type Wasm = typeof Glue & { memory: WebAssembly.Memory };

type Initialise = (from: { module_or_path: Response }) => Promise<{ memory: WebAssembly.Memory }>;
type Fetcher = Pick<Platform, "fetch">;

export function loadWasm(platform: Fetcher): Promise<Wasm> {
  return instantiate(platform, "selfrag", import("../../wasm/selfrag.js"));
}

export function instantiate<Module extends { default: Initialise }>(
  platform: Fetcher,
  name: string,
  loading: Promise<Module>,
): Promise<Module & { memory: WebAssembly.Memory }> {
  return start(platform, name, async (response) => {
    const glue = await loading;
    return { ...glue, memory: (await glue.default({ module_or_path: response })).memory };
  });
}

export function openCpu(platform: Platform, { Device }: Pick<Wasm, "Device">, threads?: number) {
  if (
    threads !== undefined &&
    !(Number.isInteger(threads) && threads >= 1 && threads <= MAX_THREADS)
  ) {
    throw invalid(`threads is ${threads}. Give a whole number from 1 to ${MAX_THREADS}.`);
  }
  const compile = (name: string) =>
    start(platform, name, async (response) => WebAssembly.compile(await response.arrayBuffer()));
  return Cpu.open({ ...platform, compile, Device }, threads);
}

async function start<T>(platform: Fetcher, name: string, use: (wasm: Response) => Promise<T>) {
  const url = new URL(name + ".wasm", import.meta.url).href;
  try {
    const response = await platform.fetch(url);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return await use(response);
  } catch (cause) {
    const message = `Cannot start ${url}: ${messageOf(cause)}. It needs WebAssembly with SIMD.`;
    throw new SelfRagError("backend_unavailable", message, { cause });
  }
}
