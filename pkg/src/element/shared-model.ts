/** All that is heavy. The element imports this on first use. */
import { downloads } from "../browser/downloads";
import { locateModel } from "../client/input";
import { SelfRag } from "../client/self-rag";
import { fetchManifest } from "../engine/models/manifest";
import { asSelfRagError } from "../error";
import type { Answer, Passage, Progress, RunEvent } from "../types";

const RESULTS = 5;

export interface Size {
  total: number;
  /** What the browser does not hold yet. */
  missing: number;
}

export interface Listener {
  signal: AbortSignal;
  onLoad(bytes: number): void;
  onEvent(event: RunEvent): void;
}

const models = new Map<string, SharedModel>();

/** One model in one worker, for every element of the page that names it, whatever its library. */
export class SharedModel {
  /** A visitor who has agreed to the download is not asked again by the next element. */
  isAllowed = false;
  #owner?: Promise<SelfRag>;
  readonly #libraries = new Map<string, Promise<SelfRag>>();
  readonly #loaded = new Map<string, number>();
  readonly #listeners = new Set<Listener>();
  #total = Infinity;

  private constructor(private readonly folder: string) {}

  static at(url: URL): SharedModel {
    const folder = locateModel(url);
    if (!models.has(folder)) models.set(folder, new SharedModel(folder));
    return models.get(folder) as SharedModel;
  }

  get loadedBytes(): number {
    return [...this.#loaded.values()].reduce((sum, bytes) => sum + bytes, 0);
  }

  async size(signal: AbortSignal): Promise<Size> {
    const platform = { fetch: fetch.bind(globalThis), downloads };
    const manifest = await fetchManifest(platform, this.folder, "generator", signal);
    const parts = [manifest.generator, manifest.embedder, manifest.reranker];
    const size = { total: 0, missing: 0 };
    for (const { bytes, sha256 } of parts.flatMap((part) => part?.shards ?? [])) {
      size.total += bytes;
      if (!(await downloads.has(sha256))) size.missing += bytes;
    }
    this.#total = size.total;
    return this.loadedBytes < size.total ? size : { ...size, missing: 0 };
  }

  async search(library: URL, query: string): Promise<Passage[]> {
    const options = { k: RESULTS, keywordsOnly: true };
    return (await this.#use(library, (rag) => rag.search(query, options))).passages;
  }

  async ask(library: URL, question: string, listener: Listener): Promise<Answer> {
    const { signal, onEvent } = listener;
    const leave = () => {
      this.#listeners.delete(listener);
      // A download outlives the question that began it, and stops only with its worker.
      if (this.#listeners.size === 0 && this.loadedBytes < this.#total) this.#close();
    };
    signal.throwIfAborted();
    signal.addEventListener("abort", leave);
    this.#listeners.add(listener);
    try {
      return await this.#use(library, async (rag) => {
        const run = rag.ask(question, { signal });
        for await (const event of run) onEvent(event);
        return run.answer;
      });
    } finally {
      signal.removeEventListener("abort", leave);
      this.#listeners.delete(listener);
    }
  }

  /** Nothing that failed is kept, so the next use tries afresh. */
  async #use<T>(library: URL, work: (rag: SelfRag) => Promise<T>): Promise<T> {
    const onProgress = (progress: Progress) => this.#report(progress);
    const owner = (this.#owner ??= SelfRag.open({
      model: this.folder,
      preload: "none",
      onProgress,
    }));
    const closeIfCurrent = () => this.#owner === owner && this.#close();
    owner.catch(closeIfCurrent);
    let opening = this.#libraries.get(library.href);
    if (!opening) {
      opening = owner.then((model) => SelfRag.open({ model, library, preload: "none" }));
      opening.catch(() => this.#owner === owner && this.#libraries.delete(library.href));
      this.#libraries.set(library.href, opening);
    }
    try {
      return await work(await opening);
    } catch (error) {
      if (asSelfRagError(error).code === "internal") closeIfCurrent();
      throw error;
    }
  }

  #report({ stage, name, done }: Progress): void {
    if (stage !== "download" && stage !== "load") return;
    this.#loaded.set(name, done);
    for (const { onLoad } of this.#listeners) onLoad(this.loadedBytes);
  }

  #close(): void {
    const all = [this.#owner, ...this.#libraries.values()];
    for (const opening of all) opening?.then((rag) => rag.close()).catch(() => undefined);
    this.#owner = undefined;
    this.#libraries.clear();
    this.#loaded.clear();
  }
}
