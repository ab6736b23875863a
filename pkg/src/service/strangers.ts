/** Refused tokens in the audit log. Anyone can send them, so they get only so many lines. */

const WINDOW_MS = 3_600_000;
/** For each reason, so that a flood of one kind does not hide another. The reasons are few. */
const LINES_A_WINDOW = 10;

export class Strangers {
  readonly #counts = new Map<string, number>();
  #since = 0;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly append: (records: object[]) => Promise<void>) {}

  async note(call: string, reason: string): Promise<void> {
    // workerd ends a timer with the request that set it.
    const records = Date.now() - this.#since >= WINDOW_MS ? this.#tally() : [];
    if (this.#counts.size === 0) {
      this.#since = Date.now();
      this.#timer = setTimeout(() => this.flush(), WINDOW_MS);
      this.#timer.unref?.();
    }
    const count = (this.#counts.get(reason) ?? 0) + 1;
    this.#counts.set(reason, count);
    if (count <= LINES_A_WINDOW) records.push({ call, event: "unauthenticated", reason });
    if (records.length > 0) await this.append(records);
  }

  /** No call waits on these counts, and `/healthz` tells of a log that fails. */
  async flush(): Promise<void> {
    const records = this.#tally();
    if (records.length > 0) await this.append(records).catch(() => undefined);
  }

  /** Ends the window, and counts those that got no line in it. */
  #tally(): object[] {
    clearTimeout(this.#timer);
    const since = new Date(this.#since).toISOString();
    const over = [...this.#counts].filter(([, count]) => count > LINES_A_WINDOW);
    this.#counts.clear();
    return over.map(([reason, count]) => {
      return { event: "unauthenticated", reason, count: count - LINES_A_WINDOW, since };
    });
  }
}
