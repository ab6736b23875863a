import { Worker } from "node:worker_threads";
import { raceSignal } from "race-signal";
import { type Manifest, MODEL_FORMAT, type Shard } from "../../engine/models/manifest";
import { asSelfRagError } from "../../error";
import type { Call } from "../../protocol";
import type { Job, Report } from "./packer";

/** Writes one model's shards, and gives the manifest that lists them. */
export async function pack(job: Job, call: Call): Promise<Manifest> {
  const { name, generator, source } = job.recipe;
  const total = source.files["model.safetensors"].bytes;
  const report = (done: number) => call.notify({ stage: "pack", name, done, total });
  const packer = new Worker(new URL("./packer.js", import.meta.url), {
    workerData: job,
    execArgv: [],
  });
  const packing = new Promise<Shard[]>((resolve, reject) => {
    packer.on("error", reject).on("message", (it: Report) => {
      if ("done" in it) report(it.done);
      else if ("shards" in it) resolve(it.shards);
      else reject(asSelfRagError(it.error));
    });
  });
  const shards = await raceSignal(packing, call.signal).finally(() => packer.terminate());
  report(total);
  if (generator) return { format: MODEL_FORMAT, generator: { ...generator, shards } };
  return {
    format: MODEL_FORMAT,
    [name]: { id: `${source.repository}@${source.revision}`, shards },
  };
}
