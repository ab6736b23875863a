import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { MODEL_FORMAT, type Tuning } from "../../engine/models/manifest";
import { messageOf, SelfRagError } from "../../error";
import { TIERS } from "../../protocol";

export type SourceName = "config.json" | "tokenizer.json" | "model.safetensors";

export type Bits = 4 | 8;

export interface Source {
  repository: string;
  revision: string;
  files: Record<SourceName, { bytes: number; sha256: string }>;
}

/** A folder of the package's `models`: what to fetch, and what to add to it. */
export interface Recipe {
  name: string;
  source: Source;
  generator?: Tuning;
  /** The tier that decides and drafts, where this one is a second reader. */
  firstReader?: string;
  adapter?: Uint8Array;
  bits: Bits;
  /** Changes whenever the packed files would. */
  key: string;
}

/** Without `asked`, it has the bits that its manifest gives, or else eight. */
export async function readRecipe(
  name: string,
  adapterFile?: string,
  asked?: Bits,
): Promise<Recipe> {
  const read = (file: string) =>
    readFile(new URL(`../../models/${name}/${file}`, import.meta.url)).catch(() => {
      const others = TIERS.filter((tier) => tier !== name).join(" or ");
      const message = `This release has no "${name}" model. Use ${others}.`;
      throw new SelfRagError("model_unavailable", message);
    });
  const manifest = await read("manifest.json");
  const { source, firstReader, bits: own = 8, ...tuning } = JSON.parse(manifest.toString());
  const bits: Bits = asked ?? own;
  // Stored vectors tie the embedder to its weights as they are.
  const adapter =
    name === "embedder"
      ? undefined
      : await (adapterFile ? readOwn(adapterFile) : read("adapter.safetensors"));
  const hash = createHash("sha256").update(`${MODEL_FORMAT} ${bits}`).update(manifest);
  const key = hash
    .update(adapter ?? "")
    .digest("hex")
    .slice(0, 12);
  return { name, source, generator: tuning.tier && tuning, firstReader, adapter, bits, key };
}

function readOwn(file: string): Promise<Uint8Array> {
  return readFile(file).catch((cause: unknown) => {
    throw new SelfRagError("unreadable_file", `Cannot read ${file}: ${messageOf(cause)}.`);
  });
}
