import type { Platform } from "./platform";

/** Called between layers. It throws to stop the pass, and gives a promise to make it wait. */
export type Pause = () => Promise<void> | undefined;

const LONGEST_TURN_MS = 20;

/** Shares the worker's one thread: messages get in, and questions go before indexing. */
export class Pacer {
  readonly #urgent = new Set<Promise<unknown>>();
  #turnStart = performance.now();

  constructor(private readonly platform: Platform) {}

  async urgently<T>(signal: AbortSignal, work: (pause: Pause) => Promise<T>): Promise<T> {
    const working = work(() => this.#pause(signal));
    this.#urgent.add(working);
    try {
      return await working;
    } finally {
      this.#urgent.delete(working);
    }
  }

  patiently(signal: AbortSignal): Pause {
    return () => {
      if (signal.aborted || this.#urgent.size === 0) return this.#pause(signal);
      return Promise.allSettled(this.#urgent).then(() => signal.throwIfAborted());
    };
  }

  #pause(signal: AbortSignal): ReturnType<Pause> {
    signal.throwIfAborted();
    if (performance.now() - this.#turnStart < LONGEST_TURN_MS) return undefined;
    return this.platform.nextTurn().then(() => {
      this.#turnStart = performance.now();
      signal.throwIfAborted();
    });
  }
}
