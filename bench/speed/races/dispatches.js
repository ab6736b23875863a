/** What WebGPU is asked for a generated token of `base`. A software adapter gives the same count. */
import { onStage } from "../stage.js";

async function count(open) {
  const counter = await open({ file: "ours", name: "onGpu" });
  return counter.untimed(["dispatchesAToken"]);
}

export async function race() {
  const ours = await onStage(count, { webgpu: true });
  return { dispatches: { title: "GPU dispatches for a generated token of base", ours } };
}
