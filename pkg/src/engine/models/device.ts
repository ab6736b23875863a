import type { Device } from "../../../wasm/selfrag";
import { invalid, messageOf, SelfRagError } from "../../error";
import type { Backend } from "../../types";
import type { Cpu } from "../cpu/cpu";
import type { DownloadCache } from "../platform";
import { SCRIPT_MS, unlessSilent } from "../retries";
import type { Wasm } from "../wasm";
import { type Adapter, findAdapter } from "./adapter";
import type { Speeds } from "./speeds";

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

function chooseGpu(device: Device, { name }: Adapter, why: string): Choice {
  return { device, backend: "webgpu", reason: `${why} Running on WebGPU${name && ` (${name})`}.` };
}

export async function chooseDevice(
  wasm: Wasm,
  cpu: Cpu,
  cache: DownloadCache,
  wanted: "auto" | Backend,
): Promise<Choice> {
  if (wanted === "cpu") return chooseCpu(cpu, "The CPU was asked for.");
  if (wanted !== "auto" && wanted !== "webgpu") {
    throw invalid(`backend is "${wanted}". Give "auto", "webgpu" or "cpu".`);
  }
  const asked = "WebGPU was asked for.";
  let gpu: Device | undefined;
  try {
    const adapter = await findAdapter();
    if (adapter.isSoftware) {
      if (wanted === "webgpu") return chooseGpu(await openGpu(wasm), adapter, asked);
      return chooseCpu(cpu, "WebGPU offers only a software adapter, which is slower than the CPU.");
    }
    // Only a machine with a GPU needs it.
    const { keepSpeeds, machineOf, measureSpeeds, recallSpeeds } = await unlessSilent(
      import("./speeds"),
      SCRIPT_MS,
    );
    const machine = machineOf(adapter, cpu);
    let speeds = await recallSpeeds(cache, machine);
    if (!speeds) {
      gpu = await openGpu(wasm);
      speeds = await measureSpeeds(gpu, cpu);
      await keepSpeeds(cache, machine, speeds);
    }
    if (wanted === "auto" && speeds.cpuMs <= speeds.gpuMs) return chooseCpu(cpu, compare(speeds));
    const device = gpu ?? (await openGpu(wasm));
    gpu = undefined;
    device.useVariant(speeds.variant);
    return chooseGpu(device, adapter, wanted === "auto" ? compare(speeds) : asked);
  } catch (cause) {
    if (wanted === "auto") return chooseCpu(cpu, messageOf(cause));
    const message = `${messageOf(cause)} Use the backend "auto" or "cpu".`;
    throw new SelfRagError("backend_unavailable", message, { cause });
  } finally {
    gpu?.free();
  }
}

function compare({ cpuMs, gpuMs }: Speeds): string {
  const [faster, slower] = cpuMs <= gpuMs ? ["CPU", "GPU"] : ["GPU", "CPU"];
  const ratio = Math.max(cpuMs / gpuMs, gpuMs / cpuMs).toFixed(1);
  return `In a trial the ${faster} was ${ratio} times as fast as the ${slower}.`;
}

function openGpu(wasm: Wasm): Promise<Device> {
  async function checked(withFeatures: boolean): Promise<Device> {
    const device = await wasm.Device.gpu(withFeatures);
    try {
      await device.check(0);
      return device;
    } catch (error) {
      device.free();
      throw error;
    }
  }
  // Drivers that get subgroups or f16 wrong may still run the plain kernels.
  return checked(true).catch(() => checked(false));
}
