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

/** The three models, each loaded on first use, and again on the CPU if the GPU fails. */
export class Models {
  #loading: { [P in keyof Loaded]?: Promise<Loaded[P]> } = {};
  #passes?: Generator;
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
    return (this.#loading.embedder ??= this.#load("embedder", (loader) => loader.embedder()));
  }

  reranker(): Promise<Loaded["reranker"]> {
    return (this.#loading.reranker ??= this.#load("reranker", (loader) => loader.reranker()));
  }

  generator(): Promise<Loaded["generator"]> {
    return (this.#loading.generator ??= this.#load("generator", async (loader, first, whole) => {
      const passes = tuned(loader, first);
      const { reader } = whole;
      try {
        if (reader) passes.addSecondReader(await this.#load("reader", tuned));
      } catch (error) {
        passes.free();
        throw error;
      }
      const shards = [...first.shards, ...(reader?.shards ?? [])];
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
        this.#loading = {};
      }
      return work();
    }
  }

  async #load<P extends Part, T>(
    part: P,
    finish: (loader: Loader, manifest: Parts[P], whole: Manifest) => T | Promise<T>,
    mayFallBack = true,
  ): Promise<T> {
    const { platform } = this;
    // Only the worker's end stops a load. workerd ties the opening's own signal to its request.
    const opening = { ...this.opening, signal: new AbortController().signal };
    const { device } = this.choice;
    let loader: Loader | undefined;
    try {
      const folder = await platform.locate(this.location, part, opening);
      // Node keeps each part of a tier in a folder of its own.
      const versions =
        folder === this.versions.folder ? this.versions : new Versions(platform, folder);
      const whole: Manifest = await versions.manifest(part);
      const manifest = whole[part] as Parts[P];
      const name = part === "generator" ? (manifest as Tuning).tier : part;
      // The first timing only sets the engine optimising the kernels, while the shards load.
      device.tune();
      for await (const shard of readShards(platform, folder, name, manifest.shards, opening)) {
        if (loader) loader.push(shard);
        else loader = new this.wasm.Loader(device, shard);
      }
      device.tune();
      const filled = loader as Loader;
      loader = undefined;
      const loaded = await finish(filled, manifest, whole);
      await versions.remember();
      return loaded;
    } catch (error) {
      // That error is thrown through the loader, which leaves it borrowed for good.
      if (asSelfRagError(error).code !== "out_of_memory") loader?.free();
      if (part === "reader") throw error;
      if (mayFallBack && (await this.versions.fallBack(part, error))) {
        return this.#load(part, finish, false);
      }
      delete this.#loading[part as keyof Loaded];
      throw error;
    }
  }
}

function tuned(loader: Loader, entry: Tuning): Generator {
  const passes = loader.generator(entry.prompts);
  passes.tune(entry);
  return passes;
}
