import QuickLRU from "quick-lru";
import type { Library, Staged } from "../../../wasm/selfrag";
import { SelfRagError } from "../../error";
import type { Block, SourceFile } from "../../importers/document";
import type { Call } from "../../protocol";
import { Queue } from "../../queue";
import type { Added, AddOptions, DocumentInfo, Passage } from "../../types";
import type { Lookup } from "../lookup";
import type { Models } from "../models/models";
import type { Pause } from "../pace";
import type { Bytes } from "../platform";
import type { Wasm } from "../wasm";
import { writeArchive } from "./archive";
import { GraphBuilder } from "./graphs";
import {
  describe,
  isSame,
  LIBRARY,
  type Listed,
  type Scope,
  type Stored,
  titled,
  toInfo,
  withProvenance,
} from "./records";
import { checkWritable, MANIFEST, type Store } from "./store";
import { surroundings } from "./surroundings";

/** A run of additions merges its segments away, so tidying waits for a lull. */
const LULL_MS = 1000;
const KEPT_QUERIES = 64;

/** A library with the embedder that fills it. */
export class Shelf {
  readonly #readers = new Queue();
  readonly #embeddings = new Queue();
  readonly #queries = new QuickLRU<string, Promise<Float32Array>>({ maxSize: KEPT_QUERIES });
  readonly graphs: GraphBuilder;
  #lull?: ReturnType<typeof setTimeout>;
  #hasChanged = false;

  private constructor(
    private readonly wasm: Wasm,
    private readonly library: Library,
    readonly store: Store,
    private readonly models: Models,
  ) {
    this.graphs = new GraphBuilder(library, store);
  }

  static async open(wasm: Wasm, store: Store, models: Models): Promise<Shelf> {
    return new Shelf(wasm, await wasm.Library.open(store, models.embedderId), store, models);
  }

  /** Embeds again, from their stored text, the documents that another embedder made. */
  async update(call: Call, pause: Pause): Promise<void> {
    for (const id of await this.library.outdated()) {
      const staged = await this.library.restage(id);
      if (staged) await this.#keep(staged, id, call, pause);
    }
    this.#tidyAfterLull();
  }

  async add(
    file: SourceFile & { hash: string },
    options: AddOptions,
    call: Call,
    pause: Pause,
  ): Promise<Added> {
    checkWritable(this.store);
    const described = describe(file, options);
    const held: Listed | null = await this.library.document(described.id);
    if (held && isSame(held[0], described)) {
      return { ...toInfo(held), unchanged: true, replaced: false, unread: [] };
    }

    const { document, blocks } = await this.read(file, described, call);
    const passages = await this.addBlocks(document, blocks, call, pause);
    this.#tidyAfterLull();
    return {
      ...toInfo([document, passages]),
      unchanged: false,
      replaced: held !== null,
      unread: document.unread,
    };
  }

  async read(file: SourceFile, described: Stored, { signal, notify }: Call) {
    const { importDocument } = await import("../../importers");
    const onProgress = (done: number, total: number) =>
      notify({ stage: "read", name: file.name, done, total });
    const read = () => importDocument(file, { signal, onProgress });
    const { title, blocks } = await this.#readers.run(read, signal);
    return { document: titled(described, title), blocks };
  }

  addBlocks(document: Stored, blocks: Block[], call: Call, pause: Pause): Promise<number> {
    return this.#keep(this.library.stage(document, blocks), document.source, call, pause);
  }

  async #keep(staged: Staged, name: string, call: Call, pause: Pause): Promise<number> {
    const texts = staged.texts();
    const embedAndCommit = async () => {
      const vectors = await this.embedAll(texts, name, call, pause);
      call.signal.throwIfAborted();
      this.#hasChanged = true;
      await this.store.exclusive(() => this.library.commit(staged, vectors));
      call.notify({ stage: "embed", name, done: texts.length, total: texts.length });
    };
    await this.#embeddings.run(embedAndCommit, call.signal).finally(() => staged.free());
    return texts.length;
  }

  /** The vectors, end to end. */
  async embedAll(texts: string[], name: string, call: Call, pause: Pause): Promise<Float32Array> {
    let vectors = new Float32Array();
    for (const [done, text] of texts.entries()) {
      call.notify({ stage: "embed", name, done, total: texts.length });
      const vector = await this.embed(text, pause);
      if (done === 0) vectors = new Float32Array(texts.length * vector.length);
      vectors.set(vector, done * vector.length);
    }
    return vectors;
  }

  embed(text: string, pause: Pause): Promise<Float32Array> {
    return this.models.surviving(async () => (await this.models.embedder()).embed(text, pause));
  }

  /** Callers share it, so none of them may pause or abort it. */
  embedQuery(query: string): Promise<Float32Array> {
    const vector = this.#queries.get(query) ?? this.embed(query, () => undefined);
    this.#queries.set(query, vector);
    vector.catch(() => this.#queries.delete(query));
    return vector;
  }

  async lookUp(lookup: Lookup, filter: Scope): Promise<Passage[]> {
    const { text, count } = lookup;
    if (lookup.kind === "around") {
      return withProvenance(await surroundings(this.library, lookup, filter), LIBRARY);
    }
    if (lookup.kind === "overview") {
      return withProvenance(
        await this.library.overview(text, lookup.orAll, count, filter),
        LIBRARY,
      );
    }
    const vector = lookup.keywordsOnly ? undefined : await this.embedQuery(text);
    return withProvenance(await this.library.search(text, vector, { k: count, filter }), LIBRARY);
  }

  domains(): Promise<string[]> {
    return this.library.domains();
  }

  restate(question: string, filter: Scope): Promise<string> {
    return this.library.restate(question, filter);
  }

  async documents(): Promise<DocumentInfo[]> {
    const listed: Listed[] = await this.library.documents();
    return listed.map(toInfo).sort((a, b) => (a.id < b.id ? -1 : 1));
  }

  async remove(id: string): Promise<boolean> {
    checkWritable(this.store);
    const wasThere = await this.store.exclusive(() => this.library.remove(id));
    this.#hasChanged ||= wasThere;
    this.#tidyAfterLull();
    return wasThere;
  }

  async import(from: Store): Promise<void> {
    checkWritable(this.store);
    const other = await this.wasm.Library.open(from, this.models.embedderId);
    for (const [{ id }] of await other.documents()) (await other.restage(id))?.free();
    const names = await other.files();
    other.free();
    await this.store.exclusive(async () => {
      if (await this.store.read(MANIFEST))
        throw new SelfRagError("invalid_input", "Import into a new library.");
      for (const name of names.reverse())
        await this.store.write(name, (await from.read(name)) as Bytes);
    });
  }

  async export(): Promise<Bytes> {
    await this.store.exclusive(() => this.library.purge());
    await this.graphs.finish();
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
    this.graphs.stop();
    if (this.#hasChanged) await this.#purgeStored();
  }

  /** A tab may never be closed in order, so what removed documents left is cleared here too. */
  #tidyAfterLull(): void {
    const tidy = () => this.#purgeStored().then(() => this.graphs.finish());
    clearTimeout(this.#lull);
    // What fails here loses nothing, and the next change tries again.
    this.#lull = setTimeout(() => tidy().catch(() => undefined), LULL_MS);
  }

  async #purgeStored(): Promise<void> {
    if (this.store.kind !== "memory") await this.store.exclusive(() => this.library.purge());
  }

  free(): void {
    this.library.free();
  }
}
