/** What a library can answer without: the upgrade of an old format, and the vectors that it lacks. */
import type { Library, Waiting } from "../../../wasm/selfrag";
import type { Call } from "../../protocol";
import { Queue } from "../../queue";
import type { Pacer, Pause } from "../pace";
import type { Embedding } from "./embedding";
import type { Store } from "./store";

const BATCH = 16;
/** Keeping vectors writes their whole segments again, so it gets only a small share of the time. */
const KEEP_EVERY_MS = 10_000;
const WORK_PER_KEEP = 20;

export class Backlog {
  readonly #batches = new Queue();
  readonly #keeps = new Queue();
  #upgrading?: Promise<void>;
  #keepAt = 0;

  constructor(
    private readonly library: Library,
    private readonly store: Store,
    private readonly embedding: Embedding,
    private readonly pacer: Pacer,
    private readonly closing: AbortSignal,
  ) {}

  /** Where nothing can be written, the library stays as it is, and answers by its old terms. */
  upgrade(): Promise<void> {
    const { library, store, pacer, closing } = this;
    const upgrade = async () => {
      if (!(await library.isOld())) return;
      await store.exclusive(() => pacer.urgently(closing, (pause) => library.upgrade(pause)));
    };
    return (this.#upgrading ??= upgrade().catch(() => undefined));
  }

  /** After an import, which may be of an old format. */
  reconsider(): void {
    this.#upgrading = undefined;
  }

  /** Embeds all the rest. Several callers share the work. */
  async finish({ signal, notify }: Call): Promise<void> {
    await this.upgrade();
    const total = await this.library.countWaiting({});
    if (total === 0) return this.keep();
    const pause = this.pacer.patiently(signal);
    const batch = async () => this.#embed(await this.library.waiting(BATCH), pause);
    const report = (done: number) => notify({ stage: "embed", name: "the library", done, total });
    this.#keepAt ||= performance.now() + KEEP_EVERY_MS;
    report(0);
    while ((await this.#batches.run(batch, signal)) > 0) {
      report(Math.max(0, total - (await this.library.countWaiting({}))));
      if (performance.now() > this.#keepAt) await this.keep();
    }
    await this.keep();
  }

  /** Stores the vectors that are only in memory. */
  keep(): Promise<void> {
    return this.#keeps.run(() => this.#keep());
  }

  /** Waits until the store's lock is let go. Vectors can be made again, so it never fails. */
  async settle(): Promise<void> {
    await Promise.allSettled([this.#upgrading, this.keep()]);
  }

  async #keep(): Promise<void> {
    if (!this.library.hasLearnt()) return;
    const start = performance.now();
    await this.store.exclusive(() => this.library.keepVectors());
    const end = performance.now();
    this.#keepAt = end + Math.max(KEEP_EVERY_MS, WORK_PER_KEEP * (end - start));
  }

  async #embed(waiting: Waiting, pause: Pause): Promise<number> {
    try {
      const texts = waiting.texts();
      this.library.learn(waiting, await this.embedding.passages(texts, pause));
      return texts.length;
    } finally {
      waiting.free();
    }
  }
}
