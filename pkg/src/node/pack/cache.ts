/** Packed models in the user's cache folder. Each appears there whole, or not at all. */
import { copyFile, mkdir, readdir, readFile, rename, rm } from "node:fs/promises";
import path from "node:path";
import { lock } from "proper-lockfile";
import { type Manifest, shardsOf } from "../../engine/models/manifest";
import type { Call } from "../../protocol";
import { cacheFolder, exists, hasCode, partialName, writeAtomically } from "../files";
import { fetchSource } from "./hub";
import { pack } from "./pack";
import { type Bits, readRecipe, type Recipe } from "./recipe";

const SHARD = /^(small|base|large|embedder|reranker)-\d{3}-[\da-f]{8}\.bin$/;

export interface PackOptions {
  /** The folder that keeps the downloads. */
  sources?: string;
  /** A file to use in place of the tier's own adapter. */
  adapter?: string;
  /** For the generator's weights, and its first reader's. Each has a default of its own. */
  bits?: Bits;
}

/** The folder of a tier, or of the embedder or reranker alone. It is packed on first use. */
export async function packed(
  name: string,
  call: Call,
  { sources, adapter, bits }: PackOptions = {},
): Promise<string> {
  const recipe = await readRecipe(name, adapter, bits);
  const companions: string[] = [];
  if (recipe.firstReader)
    companions.push(await packed(recipe.firstReader, call, { sources, bits }));
  for (const part of recipe.generator && !recipe.firstReader ? ["embedder", "reranker"] : []) {
    companions.push(await packed(part, call, { sources }));
  }
  const key = [recipe.key, ...companions.map(lastOfKeys)].join("-");
  const folder = cacheFolder("models", `${name}-${key}`);
  const isPacked = () => exists(path.join(folder, "manifest.json"));
  if (await isPacked()) return folder;

  const downloads = path.join(sources ?? cacheFolder("sources"), recipe.source.repository);
  await mkdir(downloads, { recursive: true });
  const release = await lock(downloads, {
    realpath: false,
    retries: { forever: true, maxTimeout: 1000 },
    // Two writers could spoil a download, but its hash would show that.
    onCompromised: () => undefined,
  });
  try {
    // The run that held the lock may have packed this very model.
    if (await isPacked()) return folder;
    await mkdir(downloads, { recursive: true });
    await fetchSource(recipe.source, downloads, call);
    await assemble(recipe, downloads, companions, folder, call);
    // Only now, so that a run that fails or is stopped costs no second download.
    if (sources === undefined) await rm(downloads, { recursive: true, force: true });
    return folder;
  } finally {
    await release().catch(() => undefined);
  }
}

async function assemble(
  recipe: Recipe,
  downloads: string,
  companions: string[],
  folder: string,
  call: Call,
): Promise<void> {
  const partial = partialName(folder);
  await mkdir(partial, { recursive: true });
  try {
    const manifest = await pack({ recipe, from: downloads, to: partial }, call);
    const own = manifest.generator;
    for (const from of companions) Object.assign(manifest, await copyShards(from, partial));
    if (recipe.firstReader) {
      const generator = { ...manifest.generator, tier: recipe.name };
      Object.assign(manifest, { generator, reader: own });
    }
    await writeManifest(partial, manifest);
    await rename(partial, folder).catch((error: unknown) => {
      // Another process packed it meanwhile.
      if (!hasCode(error, "ENOTEMPTY", "EEXIST")) throw error;
    });
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
}

/** Copies a packed model to `out`, in the place of any that is there. Other files stay. */
export async function copyPacked(folder: string, out: string): Promise<void> {
  await mkdir(out, { recursive: true });
  await writeManifest(out, await copyShards(folder, out));
  const current = await readdir(folder);
  for (const file of await readdir(out)) {
    if (SHARD.test(file) && !current.includes(file)) await rm(path.join(out, file));
  }
}

/** Of each key in a packed folder's name, so that a companion's companions count too. */
function lastOfKeys(folder: string): string {
  return path
    .basename(folder)
    .split("-")
    .slice(1)
    .map((key) => key.slice(-4))
    .join("");
}

async function copyShards(from: string, to: string): Promise<Manifest> {
  const manifest: Manifest = JSON.parse(await readFile(path.join(from, "manifest.json"), "utf8"));
  for (const { file } of shardsOf(manifest)) {
    await copyFile(path.join(from, file), path.join(to, file));
  }
  return manifest;
}

function writeManifest(folder: string, manifest: Manifest): Promise<void> {
  return writeAtomically(path.join(folder, "manifest.json"), JSON.stringify(manifest, null, 2));
}
