import type { Library } from "../../../wasm/plain";
import { Connection } from "../../client/connection";
import { Queue } from "../../queue";
import type { Bytes } from "../platform";
import type { Store } from "./store";

/** A run of additions merges its segments away, so building waits for a lull. */
const LULL_MS = 1000;

/** Builds the graphs of sealed segments in a worker of its own. Search is exact until then. */
export class GraphBuilder {
  readonly #builds = new Queue();
  #timer?: ReturnType<typeof setTimeout>;
  #worker?: Connection;
  #isStopped = false;

  constructor(
    private readonly library: Library,
    private readonly store: Store,
  ) {}

  schedule(): void {
    clearTimeout(this.#timer);
    // What fails here loses nothing, and the next change tries again.
    this.#timer = setTimeout(() => this.#tidyAndBuild().catch(() => undefined), LULL_MS);
  }

  /** A tab may never be closed in order, so what removed documents left is cleared here too. */
  async #tidyAndBuild(): Promise<void> {
    if (this.store.kind !== "memory") await this.store.exclusive(() => this.library.purge());
    await this.finish();
  }

  finish(): Promise<void> {
    return this.#builds.run(async () => {
      for (let job; (job = await this.library.graphJob()) && !this.#isStopped;) {
        const { segment, vectors } = job;
        job.free();
        const worker = (this.#worker = new Connection());
        const graph = await worker.call("buildGraph", vectors as Bytes).finally(() => worker.end());
        await this.store.exclusive(() => this.library.attachGraph(segment, graph));
      }
    });
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#timer);
    this.#worker?.end();
  }
}
