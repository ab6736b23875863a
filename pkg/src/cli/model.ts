import { locateModel } from "../client/input";
import { SelfRagError } from "../error";
import type { PackOptions } from "../node/pack/cache";
import { clearProgress, reporting as call } from "./progress";

type PackFlags = Omit<PackOptions, "bits"> & { out?: string; bits?: string };

export async function packCommand(tier: string, options: PackFlags) {
  const { copyPacked, packed } = await import("../node/pack/cache");
  const bits = options.bits === undefined ? undefined : options.bits === "4" ? 4 : 8;
  const folder = await packed(tier, call, { ...options, bits });
  if (options.out) await copyPacked(folder, options.out);
  clearProgress();
  console.log(options.out ?? folder);
}

export async function checkCommand(model: string, options: { json?: boolean }) {
  const { compareWithReference, TOLERANCE } = await import("../node/pack/check");
  const errors = await compareWithReference(locateModel(model), call);
  clearProgress();
  const lines = Object.entries(errors).map(
    ([part, error]) => `${part}: relative squared error ${error.toExponential(1)}`,
  );
  console.log(options.json ? JSON.stringify(errors) : lines.join("\n"));
  if (!Object.values(errors).every((error) => error <= TOLERANCE)) {
    const message = `The model is further from the reference than ${TOLERANCE}. Pack it again.`;
    throw new SelfRagError("model_corrupt", message);
  }
}
