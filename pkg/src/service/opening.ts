import type { SelfRag } from "../client/self-rag";

const PULSE_MS = 500;
const MISSED_PULSES = 6;

/**
 * A `SelfRag` on its way. workerd ends what a request began when it is done with that request,
 * and the promise then never settles. Its timers end too, which is how others can tell.
 */
export class Opening {
  rag?: SelfRag;
  readonly #opened: Promise<SelfRag>;
  #pulses = 0;

  constructor(open: () => Promise<SelfRag>) {
    const pulse = setInterval(() => this.#pulses++, PULSE_MS);
    this.#opened = open()
      .then((rag) => (this.rag = rag))
      .finally(() => clearInterval(pulse));
  }

  /** Gives nothing if it was cut off. Ticks are counted, since a busy thread stops both timers. */
  async wait(): Promise<SelfRag | undefined> {
    if (this.rag) return this.rag;
    let watch: ReturnType<typeof setInterval> | undefined;
    const cutOff = new Promise<undefined>((resolve) => {
      let [seen, missed] = [this.#pulses, 0];
      watch = setInterval(() => {
        [seen, missed] = [this.#pulses, seen === this.#pulses ? missed + 1 : 0];
        if (missed >= MISSED_PULSES) resolve(undefined);
      }, PULSE_MS);
    });
    return Promise.race([this.#opened, cutOff]).finally(() => clearInterval(watch));
  }
}
