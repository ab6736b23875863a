import type * as Plain from "../../wasm/plain";
import { messageOf, SelfRagError } from "../error";
import type { Platform } from "./platform";

export type Wasm = typeof Plain & { memory: WebAssembly.Memory };

type Initialise = (from: { module_or_path: Response }) => Promise<{ memory: WebAssembly.Memory }>;

/** A function that holds `i16x8.relaxed_dot_i8x16_i7x16_s`, as a module. */
const RELAXED_PROBE = Uint8Array.from([
  0, 97, 115, 109, 1, 0, 0, 0, 1, 6, 1, 96, 1, 123, 1, 123, 3, 2, 1, 0, 10, 11, 1, 9, 0, 32, 0, 32,
  0, 253, 146, 2, 11,
]);

/** The fastest build that this engine accepts, and in which it computes the right numbers. */
export async function loadWasm(platform: Platform): Promise<Wasm> {
  if (WebAssembly.validate(RELAXED_PROBE)) {
    const relaxed = await instantiate(platform, "relaxed", import("../../wasm/relaxed.js"));
    if (await isSound(relaxed)) return relaxed;
  }
  return instantiate(platform, "plain", import("../../wasm/plain.js"));
}

async function isSound(wasm: Wasm): Promise<boolean> {
  const checked = wasm.Device.cpu().check(0);
  return checked.then(
    () => true,
    () => false,
  );
}

export async function instantiate<Glue extends { default: Initialise }>(
  platform: Pick<Platform, "fetch">,
  name: string,
  loading: Promise<Glue>,
): Promise<Glue & { memory: WebAssembly.Memory }> {
  const url = new URL(name + ".wasm", import.meta.url).href;
  try {
    const [glue, response] = await Promise.all([loading, platform.fetch(url)]);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const { memory } = await glue.default({ module_or_path: response });
    return { ...glue, memory };
  } catch (cause) {
    const message = `Cannot start ${url}: ${messageOf(cause)}. It needs WebAssembly with SIMD.`;
    throw new SelfRagError("backend_unavailable", message, { cause });
  }
}
