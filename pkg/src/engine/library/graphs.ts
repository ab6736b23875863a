import type { Library } from "../../../wasm/selfrag";
import { Connection } from "../../client/connection";
import { Queue } from "../../queue";
import type { Bytes } from "../platform";
import type { Store } from "./store";

/** Builds the graphs of sealed segments in a worker of its own. Search is exact until then. */
export class GraphBuilder {
  readonly #builds = new Queue();
  #worker?: Connection;
  #isStopped = false;

  constructor(
    private readonly library: Library,
    private readonly store: Store,
  ) {}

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
    this.#worker?.end();
  }
}
