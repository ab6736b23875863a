/** Runs work one piece at a time, in the order given. */
export class Queue {
  #last: Promise<unknown> = Promise.resolve();

  /** An abort while the work still waits rejects at once, and the work never starts. */
  run<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    return new Promise((resolve, reject) => {
      const leave = () => reject(signal?.reason);
      signal?.throwIfAborted();
      signal?.addEventListener("abort", leave);
      const start = () => {
        signal?.removeEventListener("abort", leave);
        signal?.throwIfAborted();
        return work();
      };
      this.#last = this.#last.then(start).then(resolve, reject);
    });
  }
}
