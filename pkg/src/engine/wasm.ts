import type * as Glue from "../../wasm/selfrag";
import { invalid, messageOf, SelfRagError } from "../error";
import { Cpu } from "./cpu/cpu";
import { remedyFor } from "./http";
import type { Platform } from "./platform";
import { SCRIPT_MS, unlessSilent } from "./retries";

const MAX_THREADS = 64;
/** A module that only names the type of SIMD's vectors. */
const SIMD_PROBE = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123);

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
    const [glue, module] = await Promise.all([
      unlessSilent(importing, SCRIPT_MS),
      platform.compile(name),
    ]);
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
  const failure = (why: string, remedy: string) =>
    new SelfRagError("backend_unavailable", `Cannot start ${name}.wasm: ${why}. ${remedy}`, {
      cause,
    });
  const isPage = "WorkerGlobalScope" in globalThis;
  if (!globalThis.WebAssembly?.validate(SIMD_PROBE)) {
    return failure(
      "there is no WebAssembly with SIMD here",
      `Use a newer ${isPage ? "browser" : "runtime"}.`,
    );
  }
  if (!isPage) return failure(messageOf(cause), "Install selfrag again.");
  if (!mayCompile()) {
    const remedy = "Tell whoever runs the site that its CSP must allow 'wasm-unsafe-eval'.";
    return failure("the page forbids WebAssembly", remedy);
  }
  if (cause instanceof WebAssembly.CompileError || cause instanceof WebAssembly.LinkError) {
    return failure(
      "the file is damaged",
      "Reload the page, and if that fails, tell whoever runs the site.",
    );
  }
  return failure(messageOf(cause), remedyFor(cause));
}

function mayCompile(): boolean {
  try {
    return Boolean(new WebAssembly.Module(SIMD_PROBE));
  } catch {
    return false;
  }
}
