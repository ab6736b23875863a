import type { Library } from "../../../wasm/selfrag";
import { asSelfRagError, closed, SelfRagError } from "../../error";
import type { Call } from "../../protocol";
import type { Added, DocumentInfo } from "../../types";
import type { Models } from "../models/models";
import type { Pacer, Pause } from "../pace";
import type { Bytes, Platform } from "../platform";
import type { Wasm } from "../wasm";
import { writeArchive } from "./archive";
import { Backlog } from "./backlog";
import { type Addition, Changes } from "./changes";
import { Embedding } from "./embedding";
import { GraphBuilder } from "./graphs";
import { type Listed, type Scope, type Stored, toInfo } from "./records";
import { checkWritable, type Store } from "./store";

/** A run of additions merges its segments away, so tidying waits for a lull. */
const LULL_MS = 1000;

interface Means {
  platform: Platform;
  wasm: Wasm;
  models: Models;
  pacer: Pacer;
}

/** A library with the embedder that fills it. */
export class Shelf {
  readonly #closing = new AbortController();
  readonly #graphs: GraphBuilder;
  readonly embedding: Embedding;
  readonly changes: Changes;
  readonly backlog: Backlog;
  #lull?: ReturnType<typeof setTimeout>;
  #resting = new AbortController();
  #hasChanged = false;

  private constructor(
    private readonly means: Means,
    readonly library: Library,
    readonly store: Store,
  ) {
    const { platform, models, pacer } = means;
    this.#graphs = new GraphBuilder(means, library, store);
    this.embedding = new Embedding(models);
    this.changes = new Changes(library, store, this.embedding, pacer, platform);
    this.backlog = new Backlog(library, store, this.embedding, pacer, this.#closing.signal);
  }

  static async open(means: Means, store: Store): Promise<Shelf> {
    return new Shelf(means, await means.wasm.Library.open(store, means.models.embedderId), store);
  }

  /** Takes up the work that was left. Only vectors from another embedder are waited for. */
  async resume(call: Call): Promise<void> {
    if (await this.library.hasForeignVectors()) await this.backlog.finish(call);
    this.#tidyAfterLull();
  }

  add(addition: Addition, call: Call): Promise<Added> {
    return this.#change(() => this.changes.add(addition, call));
  }

  remove(id: string): Promise<boolean> {
    return this.#change(() => this.changes.remove(id));
  }

  import(from: Store): Promise<void> {
    return this.#change(async () => {
      const other = await this.means.wasm.Library.open(from, this.means.models.embedderId);
      await this.store.exclusive(() => this.library.import(other)).finally(() => other.free());
      this.backlog.reconsider();
    });
  }

  /** Holds one text, so that it can be searched within a question's own turn. */
  async hold(document: Stored, text: string, pause: Pause): Promise<void> {
    const staged = this.library.stage(document, [{ kind: "paragraph", text }]);
    try {
      await this.library.commit(staged, await this.embedding.passages(staged.texts(), pause));
    } finally {
      staged.free();
    }
  }

  /** A search embeds the waiting passages that it compares. Their vectors are stored in a lull. */
  keepWhatWasEmbedded(): void {
    if (this.library.hasLearnt()) this.#tidyAfterLull();
  }

  domains(): Promise<string[]> {
    return this.library.domains();
  }

  async documents(): Promise<DocumentInfo[]> {
    const listed: Listed[] = await this.library.documents();
    return listed.map(toInfo).sort((a, b) => (a.id < b.id ? -1 : 1));
  }

  /** How many passages can only be found by keyword so far. */
  countWaiting(filter: Scope): Promise<number> {
    return this.library.countWaiting(filter);
  }

  async export(call: Call): Promise<Bytes> {
    await this.backlog.finish(call);
    await this.store.exclusive(() => this.library.purge());
    await this.#graphs.finish();
    return this.store.exclusive(async () => {
      await this.library.purge();
      const files = new Map<string, Bytes>();
      for (const name of await this.library.files()) {
        const bytes = await this.store.read(name);
        if (!bytes)
          throw new SelfRagError("library_corrupt", `The library has lost its "${name}".`);
        files.set(name, bytes);
      }
      return writeArchive(files);
    });
  }

  async close(): Promise<void> {
    clearTimeout(this.#lull);
    this.#closing.abort(closed());
    this.#resting.abort(closed());
    this.#graphs.stop();
    if (this.store.kind === "memory") return;
    await this.backlog.settle();
    try {
      if (this.#hasChanged) await this.store.exclusive(() => this.library.purge());
    } catch (error) {
      if (asSelfRagError(error).code !== "library_missing") throw error;
    }
  }

  async #change<T>(change: () => Promise<T>): Promise<T> {
    checkWritable(this.store);
    this.#hasChanged = true;
    return change().finally(() => this.#tidyAfterLull());
  }

  /** A tab may never be closed in order, so what removed documents left is cleared here too. */
  #tidyAfterLull(): void {
    if (this.#closing.signal.aborted) return;
    clearTimeout(this.#lull);
    this.#resting.abort();
    const { signal } = (this.#resting = new AbortController());
    const tidy = async () => {
      if (this.store.kind !== "memory") {
        await this.store.exclusive(() => this.library.purge());
        await this.backlog.upgrade();
      }
      if (this.embedding.isInUse && (await this.library.countWaiting({})) > 0) {
        await this.backlog.finish({ signal, notify: () => undefined });
      }
      await this.backlog.keep();
      await this.#graphs.finish();
    };
    // What fails here loses nothing, and the next change tries again.
    this.#lull = setTimeout(() => tidy().catch(() => undefined), LULL_MS);
  }
}
