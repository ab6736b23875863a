/** A site may replace its model. The version that is stored stays usable until the new one is. */
import { asSelfRagError, messageOf } from "../../error";
import type { Status } from "../../types";
import { fetchBytes } from "../http";
import type { Part, Platform } from "../platform";
import {
  bytesOf,
  fetchManifest,
  type Manifest,
  manifestUrl,
  parseManifest,
  type Parts,
  partsOf,
  shardsOf,
  unavailable,
  withPart,
} from "./manifest";

/** How long a server may stay silent when the stored version would do. */
const SILENCE_MS = 4000;

/** The versions of one packed folder: the server's, and the one that was last stored. */
export class Versions {
  #setback?: string;
  #inUse?: Manifest;
  #embedder?: Parts["embedder"];
  readonly #url: string;
  readonly #kept?: Platform["downloads"];

  /** Without `update`, the server is not asked where the stored version is whole. */
  constructor(
    private readonly platform: Pick<Platform, "fetch" | "downloads">,
    readonly folder: string,
    private readonly update = true,
  ) {
    this.#url = manifestUrl(folder);
    this.#kept = folder.startsWith("file:") ? undefined : platform.downloads;
  }

  /** The same one for every part, until a download fails. */
  async manifest<P extends Part>(part: P, signal?: AbortSignal) {
    const manifest = (this.#inUse ??= await this.#choose(part, signal));
    if (this.#embedder) manifest.embedder = this.#embedder;
    return withPart(this.#url, manifest, part);
  }

  /** Whether falling back would mean other vectors. */
  async changesEmbedder(): Promise<boolean> {
    const { embedder } = (await this.#stored()) ?? {};
    return embedder !== undefined && embedder.id !== this.#inUse?.embedder?.id;
  }

  /** Gives the embedder's id, which stays whatever version comes into use. */
  async settleEmbedder(): Promise<string> {
    this.#embedder = (await this.manifest("embedder")).embedder;
    return this.#embedder.id;
  }

  async #choose(part: Part, signal?: AbortSignal): Promise<Manifest> {
    const stored = await this.#stored();
    if (!stored?.[part]) return fetchManifest(this.platform, this.folder, part, signal);
    if (!this.update && (await this.#holds(stored))) return stored;
    try {
      const wouldDo = await this.#holds(stored, part);
      if (!wouldDo) return await fetchManifest(this.platform, this.folder, part, signal);
      const init = { signal, cache: "no-cache" } as const;
      return parseManifest(this.#url, await fetchBytes(this.platform, this.#url, init, SILENCE_MS));
    } catch (cause) {
      if (signal?.aborted) throw unavailable(this.#url, cause);
      return stored;
    }
  }

  /** After `part` has failed to load, turns to the stored version if that has it. */
  async fallBack(part: Part, error: unknown): Promise<boolean> {
    if (!asSelfRagError(error).code.startsWith("model_")) return false;
    const stored = await this.#stored();
    const fits =
      part !== "embedder" || !this.#embedder || stored?.embedder?.id === this.#embedder.id;
    if (!stored?.[part] || !fits || !(await this.#holds(stored, part))) {
      // The server may have moved on, and no longer have the files of this manifest.
      this.#inUse = undefined;
      return false;
    }
    this.#inUse = stored;
    if (part === "embedder") this.#embedder &&= stored.embedder;
    this.#setback ??= messageOf(error);
    return true;
  }

  /** Stores the manifest in use, unless that would lose a part that the stored one has whole. */
  async remember(): Promise<void> {
    const [kept, manifest, stored] = [this.#kept, this.#inUse, await this.#stored()];
    const text = JSON.stringify(manifest);
    if (!kept || !manifest || text === JSON.stringify(stored)) return;
    for (const part of stored ? partsOf(stored) : []) {
      if ((await this.#holds(stored, part)) && !(await this.#holds(manifest, part))) return;
    }
    await kept.put(this.#url, new TextEncoder().encode(text));
    if (stored) await this.#clearAway(stored);
  }

  async status(): Promise<Pick<Status["model"], "stored" | "setback">> {
    const stored = !this.#kept || (await this.isStored());
    return { stored, ...(this.#setback && { setback: this.#setback }) };
  }

  /** Whether some version would start with no network. */
  async isStored(): Promise<boolean> {
    return this.#holds(await this.#stored());
  }

  /** The bytes of `manifest` that are still to be downloaded. */
  async missing(manifest: Manifest): Promise<number> {
    const shards = shardsOf(manifest);
    const held = await this.#kept?.has(shards.map(({ sha256 }) => sha256));
    return bytesOf(shards.filter((_, at) => !held?.[at]));
  }

  /** All of it, or one part. A generator is of no use without its second reader. */
  async #holds(manifest?: Manifest, part?: Part): Promise<boolean> {
    if (!manifest) return false;
    const { format, generator, reader } = manifest;
    const wanted =
      part === "generator" ? { generator, reader } : part ? { [part]: manifest[part] } : manifest;
    return (await this.missing({ ...wanted, format })) === 0;
  }

  async #stored(url = this.#url): Promise<Manifest | undefined> {
    const bytes = await this.#kept?.get(url);
    try {
      return bytes && parseManifest(url, bytes);
    } catch {
      return undefined;
    }
  }

  /** Tiers share shards, so those that any stored manifest lists stay. */
  async #clearAway(replaced: Manifest): Promise<void> {
    const keys = (await this.#kept?.keys?.()) ?? [];
    if (!keys.includes(this.#url)) return;
    const unwanted = new Set(shardsOf(replaced).map(({ sha256 }) => sha256));
    for (const url of keys.filter((key) => key.endsWith("/manifest.json"))) {
      const manifest = await this.#stored(url);
      for (const { sha256 } of manifest ? shardsOf(manifest) : []) unwanted.delete(sha256);
    }
    for (const sha256 of unwanted) await this.#kept?.delete(sha256);
  }
}
