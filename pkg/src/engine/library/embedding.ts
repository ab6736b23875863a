import QuickLRU from "quick-lru";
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
    this.isInUse = true;
    return this.models.surviving(async () => (await this.models.embedder()).embed(text, pause));
  }

  /** The vectors, end to end. */
  async passages(texts: string[], pause: Pause, onEach?: (done: number) => void) {
    let vectors = new Float32Array();
    for (const [done, text] of texts.entries()) {
      onEach?.(done);
      const vector = await this.passage(text, pause);
      if (done === 0) vectors = new Float32Array(texts.length * vector.length);
      vectors.set(vector, done * vector.length);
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
}
