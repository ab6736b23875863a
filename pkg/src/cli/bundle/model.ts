import { locateModel } from "../../client/input";
import { fetchManifest, type Manifest, type Parts, partsOf } from "../../engine/models/manifest";
import { readShards } from "../../engine/models/shards";
import { platform } from "../../node/platform";
import { reporting } from "../progress";
import type { BundleFolder } from "./folder";

export interface PackedModel {
  /** The folder's URL. */
  location: string;
  manifest: Manifest & Pick<Parts, "generator">;
}

/** A tier is packed, if it has not been yet. */
export async function findModel(model: string): Promise<PackedModel> {
  const location = await platform.locate(locateModel(model), "generator", reporting);
  return { location, manifest: await fetchManifest(platform, location, "generator") };
}

/** Checks each shard on the way, and gives their size. The manifest goes last, once it is true. */
export async function copyModel(
  { location, manifest }: PackedModel,
  out: BundleFolder,
  to: string,
) {
  let total = 0;
  for (const part of partsOf(manifest)) {
    const { shards } = (await fetchManifest(platform, location, part))[part] as Parts[typeof part];
    const files = shards.map(({ file }) => file);
    for await (const bytes of readShards(platform, location, part, shards, reporting)) {
      total += bytes.length;
      await out.write(`${to}/${files.shift()}`, bytes);
    }
  }
  await out.write(`${to}/manifest.json`, JSON.stringify(manifest, null, 2));
  return total;
}
