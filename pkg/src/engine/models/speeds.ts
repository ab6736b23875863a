/** How fast this machine's two back ends are. They are timed once, and that is kept. */
import type { Device } from "../../../wasm/selfrag";
import type { Cpu } from "../cpu/cpu";
import type { DownloadCache } from "../platform";
import type { Adapter } from "./adapter";
import { PROMPT_ROWS, questionMs } from "./trial";

/** Each time is an estimate for one question. */
export interface Speeds {
  cpuMs: number;
  gpuMs: number;
  /** The GPU's fastest way of multiplying. */
  variant: number;
}

const KEY = "speeds";

/** All that would make an earlier timing wrong. */
export function machineOf(adapter: Adapter, cpu: Cpu): string {
  return [navigator.userAgent, adapter.name, cpu.simd, cpu.threads].join(", ");
}

export async function recallSpeeds(
  cache: DownloadCache,
  machine: string,
): Promise<Speeds | undefined> {
  try {
    const text = new TextDecoder().decode(await cache.get(KEY));
    return (JSON.parse(text) as Record<string, Speeds>)[machine];
  } catch {
    return undefined;
  }
}

export function keepSpeeds(cache: DownloadCache, machine: string, speeds: Speeds): Promise<void> {
  return cache.put(KEY, new TextEncoder().encode(JSON.stringify({ [machine]: speeds })));
}

export async function measureSpeeds(gpu: Device, cpu: Cpu): Promise<Speeds> {
  const processor = cpu.device();
  try {
    // The CPU goes last: meanwhile its threads come up, and the engine optimises its kernels.
    processor.tune();
    const times = await timeVariants(gpu);
    processor.tune();
    const [gpuMs, cpuMs] = [Math.min(...times), Math.min(...(await timeVariants(processor)))];
    return { cpuMs, gpuMs, variant: times.indexOf(gpuMs) };
  } finally {
    processor.free();
  }
}

async function timeVariants(device: Device): Promise<number[]> {
  const [trial, times] = [device.trial(PROMPT_ROWS), [] as number[]];
  try {
    do times.push(await questionMs((rows, products) => trial.run(device, rows, products)));
    while (device.useVariant(times.length));
    return times;
  } finally {
    trial.free();
  }
}
