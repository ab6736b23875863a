import { Refusal } from "./refusal";

const SMOOTHING = 0.2;

/**
 * A bounded queue. Each request does its own work once it is let in, because workerd lets no
 * request act for another. That rules out p-queue, which starts a task from the one before, and
 * semaphores that cannot drop a waiter: a turn handed to a request that has ended is never returned.
 */
export class Lane {
  running = 0;
  readonly #waiting = new Set<() => void>();
  #usualSeconds = 1;

  constructor(
    private readonly width: number,
    private readonly length: number,
  ) {}

  get waiting(): number {
    return this.#waiting.size;
  }

  async run<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    if (this.running < this.width) this.running++;
    else await this.#turn(signal);
    const start = Date.now();
    try {
      return await work();
    } finally {
      this.#usualSeconds += SMOOTHING * ((Date.now() - start) / 1000 - this.#usualSeconds);
      const [next] = this.#waiting;
      if (next) {
        this.#waiting.delete(next);
        next();
      } else this.running--;
    }
  }

  #turn(signal: AbortSignal): Promise<void> {
    if (this.waiting >= this.length) {
      const seconds = Math.ceil((this.#usualSeconds * (this.waiting + 1)) / this.width);
      const headers = { "retry-after": String(Math.max(1, seconds)) };
      throw new Refusal(429, "busy", "The queue is full. Try again later.", headers);
    }
    return new Promise((resolve, reject) => {
      const leave = () => this.#waiting.delete(enter) && reject(signal.reason);
      const enter = () => {
        // Node may keep a signal from `AbortSignal.any` for as long as it has a listener.
        signal.removeEventListener("abort", leave);
        resolve();
      };
      this.#waiting.add(enter);
      signal.addEventListener("abort", leave, { once: true });
    });
  }
}
