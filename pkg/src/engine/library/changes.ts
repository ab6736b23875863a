/** Additions and removals. Those of one document take effect in the order of their calls. */
import { raceSignal } from "race-signal";
import type { Library, Staged } from "../../../wasm/selfrag";
import { asSelfRagError, SelfRagError } from "../../error";
import type { Block, SourceFile } from "../../importers/document";
import type { Call } from "../../protocol";
import { Queue } from "../../queue";
import type { Added } from "../../types";
import type { Pacer } from "../pace";
import type { Platform } from "../platform";
import type { Embedding } from "./embedding";
import { folderLabels } from "./folders";
import { identify } from "./identity";
import { type Input, nameOf, type ReadFile, readInput } from "./input";
import { type describe, isSame, type Stored, titled, toInfo } from "./records";
import type { Store } from "./store";

/** These say what the file now is. Any other failure says nothing of it. */
const FILE_FAULTS = ["unreadable_file", "unsupported_file", "too_large"];

export type Addition = { input: Input } & Parameters<typeof describe>[1];

interface Pending {
  /** The id that was given, or else the file's name. */
  name?: string;
  /** The id that it will have, as far as that is known. */
  id?: string;
  /** The ids that were removed since it was called. */
  removed: Set<string>;
  cancelling: AbortController;
}

export class Changes {
  readonly #readers = new Queue();
  readonly #embeddings = new Queue();
  readonly #pending = new Map<Pending, Promise<unknown>>();

  constructor(
    private readonly library: Library,
    private readonly store: Store,
    private readonly embedding: Embedding,
    private readonly pacer: Pacer,
    private readonly platform: Platform,
  ) {}

  add({ input, ...options }: Addition, call: Call): Promise<Added> {
    const name = options.id ?? nameOf(input);
    const pending = {
      name,
      id: name,
      removed: new Set<string>(),
      cancelling: new AbortController(),
    };
    const earlier = [...this.#pending].filter(([it]) => it.name === name).map(([, it]) => it);
    const signal = AbortSignal.any([call.signal, pending.cancelling.signal]);
    const add = async () => {
      const file = await readInput(this.platform, input, signal);
      await raceSignal(Promise.allSettled(earlier), signal);
      for (;;) {
        const added = await this.#tryToAdd(file, options, pending, { ...call, signal });
        if (added) return added;
      }
    };
    const adding = add().catch((error: unknown) => Promise.reject(signal.reason ?? error));
    this.#pending.set(pending, adding);
    return adding.finally(() => this.#pending.delete(pending));
  }

  /** Says whether the document was there, or on its way. */
  async remove(id: string): Promise<boolean> {
    let wasComing = false;
    for (const pending of this.#pending.keys()) {
      pending.removed.add(id);
      wasComing = cancelIfRemoved(pending) || wasComing;
    }
    return (await this.store.exclusive(() => this.library.remove(id))) || wasComing;
  }

  async read(file: SourceFile, described: Stored, { signal, notify }: Call) {
    const { importDocument } = await import("../../importers");
    const onProgress = (done: number, total: number) =>
      notify({ stage: "read", name: file.name, done, total });
    const read = () => importDocument(file, { signal, onProgress });
    const {
      title,
      dated,
      blocks,
      unread,
      folders = [],
      tables = [],
    } = await this.#readers.run(read, signal);
    const labels = [...new Set([...described.labels, ...(await folderLabels(folders))])];
    const dating = dated && { day: dated.day, may_be_page: dated.mayBePage };
    return { document: { ...titled(described, title), ...dating, labels, unread, tables }, blocks };
  }

  /** Gives nothing if another file has taken its name meanwhile. */
  async #tryToAdd(file: ReadFile, options: Omit<Addition, "input">, pending: Pending, call: Call) {
    const { library, store } = this;
    const { document: described, held } = await identify(library, file, options);
    pending.id = described.id;
    cancelIfRemoved(pending);
    call.signal.throwIfAborted();
    if (held && isUpToDate(held[0], described)) {
      return { ...toInfo(held), unchanged: true, replaced: false, unread: held[0].unread };
    }
    const { document, blocks } = await this.read(file, described, call).catch((error: unknown) => {
      if (!held || held[0].hash === file.hash || call.signal.aborted) throw error;
      return this.#dropStale(described.id, asSelfRagError(error));
    });
    const commit = (staged: Staged, vectors: Float32Array) =>
      store.exclusive(async () => {
        if ((await identify(library, file, options)).document.id !== document.id) return undefined;
        call.signal.throwIfAborted();
        const replaced = await library.commit(staged, vectors);
        const info = toInfo([document, staged.passages()]);
        return { ...info, unchanged: false, replaced, unread: document.unread };
      });
    return this.#embed(document, blocks, options.embed !== "later", call, commit);
  }

  /** A file that was emptied or broken must not go on answering with what it used to say. */
  async #dropStale(id: string, error: SelfRagError): Promise<never> {
    if (!FILE_FAULTS.includes(error.code)) throw error;
    await this.store.exclusive(() => this.library.remove(id));
    throw new SelfRagError(error.code, `${error.message} Its earlier text was removed.`);
  }

  /** Until `commit` is over, the document is found by keyword. */
  async #embed<T>(
    document: Stored,
    blocks: Block[],
    isNow: boolean,
    { signal, notify }: Call,
    commit: (staged: Staged, vectors: Float32Array) => Promise<T>,
  ): Promise<T> {
    const staged = this.library.stage(document, blocks);
    const embedAndCommit = async () => {
      await this.library.reuseVectors(staged);
      const texts = isNow ? staged.texts() : [];
      const report = (done: number) =>
        notify({ stage: "embed", name: document.source, done, total: texts.length });
      const vectors = await this.embedding.passages(texts, this.pacer.patiently(signal), report);
      const result = await commit(staged, vectors);
      if (texts.length > 0) report(texts.length);
      return result;
    };
    try {
      return await (isNow ? this.#embeddings.run(embedAndCommit, signal) : embedAndCommit());
    } finally {
      staged.free();
    }
  }
}

function isUpToDate(held: Stored, { location = held.location, ...given }: Stored): boolean {
  return isSame(held, given) && held.importer >= given.importer && held.location === location;
}

function cancelIfRemoved({ id, removed, cancelling }: Pending): boolean {
  if (id === undefined || !removed.has(id) || cancelling.signal.aborted) return false;
  cancelling.abort(new SelfRagError("aborted", `${id} was removed while it was being added.`));
  return true;
}
