/** What the browser says of its GPU, in the ways of older browsers too, which wgpu does not know. */

export interface Adapter {
  /** A browser may leave it empty. */
  name: string;
  /** It runs on the CPU, far more slowly than our own kernels do. */
  isSoftware: boolean;
}

interface GpuAdapter {
  info?: Partial<Record<"vendor" | "architecture" | "description", string>> & {
    isFallbackAdapter?: boolean;
  };
  isFallbackAdapter?: boolean;
  requestDevice: (this: GpuAdapter, descriptor?: object) => Promise<unknown>;
}

interface Gpu {
  requestAdapter(options: { powerPreference: string }): Promise<GpuAdapter | null>;
}

/** The one that wgpu will be given. */
export async function findAdapter(): Promise<Adapter> {
  // wgpu panics outside a web worker, and Deno shows its GPU to Node's kind of worker too.
  const gpu = "WorkerGlobalScope" in globalThis && (navigator as { gpu?: Gpu }).gpu;
  if (!gpu) throw new Error("This runtime offers selfrag no WebGPU.");
  const adapter = await gpu.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new Error("WebGPU offers no adapter.");
  requestNoLimits(Object.getPrototypeOf(adapter) as GpuAdapter);
  const { vendor, architecture, description, isFallbackAdapter } = adapter.info ?? {};
  return {
    name: description || [vendor, architecture].filter(Boolean).join(" "),
    isSoftware: isFallbackAdapter ?? adapter.isFallbackAdapter ?? false,
  };
}

/**
 * wgpu always names every limit of today's standard, and a browser refuses one that it does not
 * know. The kernels need only the defaults. The worker is ours, so no other code sees the change.
 */
function requestNoLimits(adapters: GpuAdapter): void {
  const { requestDevice } = adapters;
  adapters.requestDevice = function (descriptor) {
    return requestDevice.call(this, { ...descriptor, requiredLimits: {} });
  };
}
