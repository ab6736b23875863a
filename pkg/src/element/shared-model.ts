/** All that is heavy. The element imports this on first use. */
import { downloads } from "../browser/downloads";
import { locateModel } from "../client/input";
import { SelfRag } from "../client/self-rag";
import { checkText, MAX_QUESTION_CHARS } from "../engine/checks";
import { bytesOf, shardsOf } from "../engine/models/manifest";
import { Versions } from "../engine/models/versions";
import { asSelfRagError } from "../error";
import type { Answer, Passage, Progress, RunEvent } from "../types";
import { searchPlaces } from "./places";

export interface Size {
  total: number;
  /** What the browser does not hold yet. */
  missing: number;
  /** It holds an earlier version whole. */
  hasOlder: boolean;
}

export interface Reply {
  answer: Answer;
  /** The site's own version of the model could not be had. */
  isFromOlder: boolean;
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
  #hasAnswered = false;
  #update = true;

  private constructor(private readonly folder: string) {}

  static at(url: URL): SharedModel {
    const folder = locateModel(url);
    if (!models.has(folder)) models.set(folder, new SharedModel(folder));
    return models.get(folder) as SharedModel;
  }

  get loadedBytes(): number {
    return [...this.#loaded.values()].reduce((sum, bytes) => sum + bytes, 0);
  }

  get isLoaded(): boolean {
    return this.#hasAnswered || this.loadedBytes >= this.#total;
  }

  /** What must be downloaded to answer `question`, which is refused first if it would be. */
  async sizeFor(question: string, signal: AbortSignal): Promise<Size> {
    checkText("question", question, MAX_QUESTION_CHARS);
    if (this.isLoaded) return { total: this.#total, missing: 0, hasOlder: false };
    const platform = { fetch: fetch.bind(globalThis), downloads };
    const versions = new Versions(platform, this.folder, this.#update);
    const manifest = await versions.manifest("generator", signal);
    const total = (this.#total = bytesOf(shardsOf(manifest)));
    return {
      total,
      missing: await versions.missing(manifest),
      hasOlder: await versions.isStored(),
    };
  }

  /** For the rest of this page's life, the version that is stored will do. */
  keepOlder(): void {
    this.#update = false;
    this.#close();
  }

  search(library: URL, query: string): Promise<Passage[]> {
    return this.#use(library, (rag) => searchPlaces(rag, query));
  }

  async ask(library: URL, question: string, listener: Listener): Promise<Reply> {
    const { signal, onEvent } = listener;
    const leave = () => {
      this.#listeners.delete(listener);
      // A download outlives the question that began it, and stops only with its worker.
      if (this.#listeners.size === 0 && !this.isLoaded) this.#close();
    };
    signal.throwIfAborted();
    signal.addEventListener("abort", leave);
    this.#listeners.add(listener);
    try {
      return await this.#use(library, async (rag) => {
        const run = rag.ask(question, { signal });
        for await (const event of run) onEvent(event);
        const [answer, { model }] = [await run.answer, await rag.status()];
        this.#hasAnswered ||= answer.outcome !== "direct";
        return { answer, isFromOlder: model.setback !== undefined };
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
      update: this.#update,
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
    // A part that is tried again starts from its first shard.
    this.#loaded.set(name, Math.max(done, this.#loaded.get(name) ?? 0));
    for (const { onLoad } of this.#listeners) onLoad(this.loadedBytes);
  }

  #close(): void {
    const all = [this.#owner, ...this.#libraries.values()];
    for (const opening of all) opening?.then((rag) => rag.close()).catch(() => undefined);
    this.#owner = undefined;
    this.#libraries.clear();
    this.#loaded.clear();
    this.#hasAnswered = false;
  }
}
