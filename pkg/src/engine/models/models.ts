import type { Embedder, Generator, Loader, Reranker } from "../../../wasm/selfrag";
import { asSelfRagError, messageOf } from "../../error";
import type { Call } from "../../protocol";
import type { Backend, Status } from "../../types";
import type { Cpu } from "../cpu/cpu";
import { sha256 } from "../http";
import type { Part, Platform } from "../platform";
import { openCpu, type Wasm } from "../wasm";
import { type Choice, chooseCpu, chooseDevice } from "./device";
import type { Manifest, Parts, Tuning } from "./manifest";
import { readShards } from "./shards";
import { Versions } from "./versions";

export interface ModelSettings {
  model: string;
  backend: "auto" | Backend;
  threads?: number;
  preload: boolean | "none";
  update?: boolean;
}

interface Loaded {
  embedder: Embedder;
  reranker: Reranker;
  generator: Generator;
}

/** Takes one part's shards onto the device. */
type Fill = (part: Part) => Promise<Loader>;

/** The three models, each loaded on first use, and again on the CPU if the GPU fails. */
export class Models {
  #loading: { [P in keyof Loaded]?: Promise<Loaded[P]> } = {};
  #passes?: Generator;
  #hasTuned?: boolean;
  /** Of the generator's shards, each of which has been checked. Empty until it is loaded. */
  hash = "";
  embedderId = "";

  /** `opening` is the call that opened the models: it hears of every load, and outlives each. */
  private constructor(
    private readonly platform: Platform,
    private readonly wasm: Wasm,
    private readonly cpu: Cpu,
    private choice: Choice,
    private readonly location: string,
    private readonly opening: Call,
    readonly versions: Versions,
    public tier: string,
  ) {}

  static async open(
    platform: Platform,
    wasm: Wasm,
    settings: ModelSettings,
    call: Call,
  ): Promise<Models> {
    const { model: location, backend, threads } = settings;
    const cpu = await openCpu(platform, wasm, threads);
    const choice = await chooseDevice(wasm, cpu, platform.downloads, backend);
    const folder = await platform.locate(location, "embedder", call);
    const versions = new Versions(platform, folder, settings.update);
    const tier = (await versions.manifest("embedder", call.signal)).generator?.tier ?? location;
    const models = new Models(platform, wasm, cpu, choice, location, call, versions, tier);
    // Its download may fail, and the library must know which embedder it is opened on.
    if (settings.preload !== "none" && (await versions.changesEmbedder())) await models.embedder();
    models.embedderId = await versions.settleEmbedder();
    await versions.remember();
    return models;
  }

  get backend(): Backend {
    return this.choice.backend;
  }

  get reason(): string {
    return this.choice.reason;
  }

  get threads(): number {
    return this.cpu.kernels.threads();
  }

  get kernelBytes(): number {
    return this.cpu.kernels.memory.buffer.byteLength;
  }

  get cacheUse(): Status["cache"] {
    const [hits = 0, misses = 0] = this.#passes?.cacheUse() ?? [];
    return { hits, misses };
  }

  embedder(): Promise<Loaded["embedder"]> {
    return (this.#loading.embedder ??= this.#load("embedder", async (fill) =>
      (await fill("embedder")).embedder(),
    ));
  }

  reranker(): Promise<Loaded["reranker"]> {
    return (this.#loading.reranker ??= this.#load("reranker", async (fill) =>
      (await fill("reranker")).reranker(),
    ));
  }

  /** With its second reader, of the same version. Without that it would be another tier. */
  generator(): Promise<Loaded["generator"]> {
    return (this.#loading.generator ??= this.#load("generator", async (fill, manifest) => {
      const { generator: first, reader } = manifest;
      const shards = [...first.shards, ...(reader?.shards ?? [])];
      const second = reader && (async () => tuned(await fill("reader"), reader));
      const passes = await tuned(await fill("generator"), first, second);
      [this.#passes, this.tier] = [passes, first.tier];
      this.hash = await sha256(shards.map((shard) => shard.sha256).join(""));
      return passes;
    }));
  }

  /** Runs `work`, and runs it again on the CPU if the GPU fails under it. */
  async surviving<T>(work: () => Promise<T>): Promise<T> {
    const { choice } = this;
    try {
      return await work();
    } catch (error) {
      const hasFailed = asSelfRagError(error).code === "backend_unavailable";
      if (!hasFailed || choice.backend === "cpu") throw error;
      if (this.choice === choice) {
        this.choice = chooseCpu(this.cpu, messageOf(error));
        [this.#loading, this.#hasTuned] = [{}, false];
      }
      return work();
    }
  }

  async #load<P extends keyof Loaded>(
    wanted: P,
    build: (fill: Fill, manifest: Manifest & Record<P, Parts[P]>) => Promise<Loaded[P]>,
    mayFallBack = true,
  ): Promise<Loaded[P]> {
    const { platform } = this;
    // Only the worker's end stops a load. workerd ties the opening's own signal to its request.
    const opening = { ...this.opening, signal: new AbortController().signal };
    const { device } = this.choice;
    let loader: Loader | undefined;
    try {
      const folder = await platform.locate(this.location, wanted, opening);
      // Node keeps each part of a tier in a folder of its own.
      const versions =
        folder === this.versions.folder ? this.versions : new Versions(platform, folder);
      const manifest = await versions.manifest(wanted);
      // The first timing only sets the engine optimising the kernels, while the shards load.
      const isFirst = !this.#hasTuned;
      this.#hasTuned = true;
      if (isFirst) device.tune();
      const fill: Fill = async (part) => {
        const entry = manifest[part] as Parts[Part];
        const name = part === "generator" ? (entry as Tuning).tier : part;
        for await (const shard of readShards(platform, folder, name, entry.shards, opening)) {
          if (loader) loader.push(shard);
          else loader = new this.wasm.Loader(device, shard);
        }
        const filled = loader as Loader;
        loader = undefined;
        return filled;
      };
      const loaded = await build(fill, manifest);
      if (isFirst || wanted === "generator") device.tune();
      await versions.remember();
      return loaded;
    } catch (error) {
      // That error is thrown through the loader, which leaves it borrowed for good.
      if (asSelfRagError(error).code !== "out_of_memory") loader?.free();
      if (mayFallBack && (await this.versions.fallBack(wanted, error))) {
        return this.#load(wanted, build, false);
      }
      delete this.#loading[wanted];
      throw error;
    }
  }
}

/** It is freed unless all goes well. */
async function tuned(loader: Loader, entry: Tuning, second?: () => Promise<Generator>) {
  const passes = loader.generator(entry.prompts);
  try {
    passes.tune(entry);
    if (second) passes.addSecondReader(await second());
    return passes;
  } catch (error) {
    passes.free();
    throw error;
  }
}
