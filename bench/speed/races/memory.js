/** What a first visit downloads, and the most memory that it takes. */
import { readFileSync } from "node:fs";
import { shardsOf } from "../../../pkg/src/engine/models/manifest.ts";
import { firstVisit } from "../../../tests/support/first-visit.js";
import { inRepository } from "../../../tests/support/paths.js";
import { inScratchFolder } from "../command.js";
import { packedTiers } from "../contenders.js";

export async function race({ threads }) {
  const figures = {};
  for (const model of packedTiers()) {
    const manifest = JSON.parse(readFileSync(inRepository("site/models", model, "manifest.json")));
    const download = shardsOf(manifest).reduce((sum, { bytes }) => sum + bytes / 1e6, 0);
    const { peak } = await inScratchFolder((profile) => firstVisit(profile, { model, threads }));
    console.log(
      `${model}: ${Math.round(download)} MB of models, ${Math.round(peak)} MB at the peak`,
    );
    figures[`${model}Download`] = { title: `MB of models, ${model}`, ours: download };
    figures[`${model}Memory`] = { title: `MB of memory at the peak, ${model}`, ours: peak };
  }
  return figures;
}
