import type { Device } from "../../../wasm/selfrag";
import { invalid, messageOf, SelfRagError } from "../../error";
import type { Backend } from "../../types";
import type { Cpu } from "../cpu/cpu";
import type { Wasm } from "../wasm";

export interface Choice {
  device: Device;
  backend: Backend;
  reason: string;
}

export function chooseCpu(cpu: Cpu, why: string): Choice {
  const simd = cpu.simd === "relaxed-simd" ? "relaxed SIMD" : "SIMD";
  const threads = cpu.threads > 1 ? `${cpu.threads} threads` : "one thread";
  return {
    device: cpu.device(),
    backend: "cpu",
    reason: `${why} Running on the CPU (${simd}, ${threads}).`,
  };
}

async function checkedGpu(wasm: Wasm, mayBeSoftware: boolean, withFeatures: boolean) {
  const device = await wasm.Device.gpu(mayBeSoftware, withFeatures);
  try {
    await device.check(0);
    await device.tuneGpu();
    return device;
  } catch (error) {
    device.free();
    throw error;
  }
}

export async function chooseDevice(
  wasm: Wasm,
  cpu: Cpu,
  wanted: "auto" | Backend,
): Promise<Choice> {
  if (wanted === "cpu") return chooseCpu(cpu, "The CPU was asked for.");
  if (wanted !== "auto" && wanted !== "webgpu") {
    throw invalid(`backend is "${wanted}". Give "auto", "webgpu" or "cpu".`);
  }
  try {
    // wgpu panics outside a web worker, and Deno shows its GPU to Node's kind of worker too.
    const hasWebGpu = "WorkerGlobalScope" in globalThis && "gpu" in navigator;
    if (!hasWebGpu) throw new Error("This runtime offers selfrag no WebGPU.");
    const open = (withFeatures: boolean) => checkedGpu(wasm, wanted === "webgpu", withFeatures);
    // Drivers that get subgroups or f16 wrong may still run the plain kernels.
    const device = await open(true).catch(() => open(false));
    const why = wanted === "auto" ? "A GPU passed the start-up check." : "WebGPU was asked for.";
    const adapter = device.adapter() && ` (${device.adapter()})`;
    return { device, backend: "webgpu", reason: `${why} Running on WebGPU${adapter}.` };
  } catch (cause) {
    if (wanted === "auto") return chooseCpu(cpu, messageOf(cause));
    const message = `${messageOf(cause)} Use the backend "auto" or "cpu".`;
    throw new SelfRagError("backend_unavailable", message, { cause });
  }
}
