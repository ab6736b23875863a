import { Mutex } from "es-toolkit/promise";
import { raceSignal } from "race-signal";

/** Runs work one piece at a time, in the order given. */
export class Queue {
  readonly #mutex = new Mutex();

  /** An abort while the work still waits rejects at once, and the work never starts. */
  async run<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const turn = this.#mutex.acquire();
    try {
      await raceSignal(turn, signal);
      return await work();
    } finally {
      void turn.then(() => this.#mutex.release());
    }
  }
}
