import QuickLRU from "quick-lru";
import type { Embedder } from "../../../wasm/selfrag";
import type { Models } from "../models/models";
import type { Pause } from "../pace";

const KEPT_QUERIES = 64;

/** Turns passages and queries into vectors. */
export class Embedding {
  readonly #queries = new QuickLRU<string, Promise<Float32Array>>({ maxSize: KEPT_QUERIES });

  /** Until it is, nothing in the background may load the embedder. */
  isInUse = false;

  constructor(private readonly models: Models) {}

  passage(text: string, pause: Pause): Promise<Float32Array> {
    return this.#withEmbedder((embedder) => embedder.embed(text, pause));
  }

  /** The vectors, end to end. A GPU takes several passages for each read-back. */
  async passages(texts: string[], pause: Pause, onEach?: (done: number) => void) {
    let vectors = new Float32Array();
    for (let done = 0; done < texts.length;) {
      onEach?.(done);
      const { count, batch } = await this.#withEmbedder(async (embedder) => {
        const some = texts.slice(done, done + embedder.batch());
        return { count: some.length, batch: await embedder.embedAll(some, pause) };
      });
      const width = batch.length / count;
      if (done === 0) vectors = new Float32Array(texts.length * width);
      vectors.set(batch, done * width);
      done += count;
    }
    return vectors;
  }

  /** Callers share it, so none of them may pause or abort it. */
  query(text: string): Promise<Float32Array> {
    const vector = this.#queries.get(text) ?? this.passage(text, () => undefined);
    this.#queries.set(text, vector);
    vector.catch(() => this.#queries.delete(text));
    return vector;
  }

  forgetQueries(): void {
    this.#queries.clear();
  }

  #withEmbedder<T>(work: (embedder: Embedder) => Promise<T>): Promise<T> {
    this.isInUse = true;
    return this.models.surviving(async () => work(await this.models.embedder()));
  }
}
