import type { Library } from "../../../wasm/selfrag";
import { Queue } from "../../queue";
import type { Bytes, Platform } from "../platform";
import type { Wasm } from "../wasm";
import type { Store } from "./store";

/** Builds the graphs of sealed segments, in a worker if there can be one. Search is exact until then. */
export class GraphBuilder {
  readonly #builds = new Queue();
  readonly #stopping = new AbortController();

  constructor(
    private readonly means: { platform: Platform; wasm: Wasm },
    private readonly library: Library,
    private readonly store: Store,
  ) {}

  finish(): Promise<void> {
    const [{ platform, wasm }, { signal }] = [this.means, this.#stopping];
    return this.#builds.run(async () => {
      for (let job; (job = await this.library.graphJob()) && !signal.aborted;) {
        const { segment, vectors } = job;
        job.free();
        const graph =
          (await platform.buildGraphApart?.(vectors as Bytes, signal)) ?? wasm.buildGraph(vectors);
        await this.store.exclusive(() => this.library.attachGraph(segment, graph));
      }
    });
  }

  stop(): void {
    this.#stopping.abort();
  }
}
