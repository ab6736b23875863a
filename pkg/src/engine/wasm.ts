import type * as Glue from "../../wasm/selfrag";
import { invalid, messageOf, SelfRagError } from "../error";
import { Cpu } from "./cpu/cpu";
import type { Platform } from "./platform";

const MAX_THREADS = 64;

export type Wasm = typeof Glue & { memory: WebAssembly.Memory };

type Initialise = (from: {
  module_or_path: WebAssembly.Module;
}) => Promise<{ memory: WebAssembly.Memory }>;
type Compiler = Pick<Platform, "compile">;

let loading: Promise<Wasm> | undefined;

/** The glue holds one instance, so all who run on a thread share it. */
export function loadWasm(platform: Compiler): Promise<Wasm> {
  loading ??= instantiate(platform, "selfrag", import("../../wasm/selfrag.js")).catch((error) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

export async function instantiate<Module extends { default: Initialise }>(
  platform: Compiler,
  name: string,
  importing: Promise<Module>,
): Promise<Module & { memory: WebAssembly.Memory }> {
  try {
    const [glue, module] = await Promise.all([importing, platform.compile(name)]);
    return { ...glue, memory: (await glue.default({ module_or_path: module })).memory };
  } catch (cause) {
    throw cannotStart(name, cause);
  }
}

export function openCpu(platform: Platform, { Device }: Pick<Wasm, "Device">, threads?: number) {
  if (
    threads !== undefined &&
    !(Number.isInteger(threads) && threads >= 1 && threads <= MAX_THREADS)
  ) {
    throw invalid(`threads is ${threads}. Give a whole number from 1 to ${MAX_THREADS}.`);
  }
  const compile = (name: string) =>
    platform.compile(name).catch((cause: unknown) => {
      throw cannotStart(name, cause);
    });
  return Cpu.open({ ...platform, compile, Device }, platform.spawnHelper ? threads : 1);
}

function cannotStart(name: string, cause: unknown): SelfRagError {
  const needs = "It needs WebAssembly with SIMD, and a page's CSP must allow 'wasm-unsafe-eval'.";
  const message = `Cannot start ${name}.wasm: ${messageOf(cause)}. ${needs}`;
  return new SelfRagError("backend_unavailable", message, { cause });
}
