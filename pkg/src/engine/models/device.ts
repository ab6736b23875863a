import type { Device } from "../../../wasm/plain";
import { invalid, messageOf, SelfRagError } from "../../error";
import type { Backend } from "../../types";
import type { Wasm } from "../wasm";

export interface Choice {
  device: Device;
  backend: Backend;
  why: string;
}

export function chooseCpu(wasm: Wasm, why: string): Choice {
  return { device: wasm.Device.cpu(), backend: "cpu", why };
}

export async function chooseDevice(wasm: Wasm, wanted: "auto" | Backend): Promise<Choice> {
  if (wanted === "cpu") return chooseCpu(wasm, "The CPU was asked for.");
  if (wanted !== "auto" && wanted !== "webgpu") {
    throw invalid(`backend is "${wanted}". Give "auto", "webgpu" or "cpu".`);
  }
  try {
    // wgpu panics outside a web worker, and Deno shows its GPU to Node's kind of worker too.
    const hasWebGpu = "WorkerGlobalScope" in globalThis && "gpu" in navigator;
    if (!hasWebGpu) throw new Error("This runtime offers selfrag no WebGPU.");
    const device = await wasm.Device.gpu(wanted === "webgpu");
    await device.check(0);
    const why = wanted === "auto" ? "A GPU passed the start-up check." : "WebGPU was asked for.";
    return { device, backend: "webgpu", why };
  } catch (cause) {
    if (wanted === "auto") return chooseCpu(wasm, messageOf(cause));
    const message = `${messageOf(cause)} Use the backend "auto" or "cpu".`;
    throw new SelfRagError("backend_unavailable", message, { cause });
  }
}
