/** When a download is tried again, and when it is given up. */
import pTimeout, { TimeoutError } from "p-timeout";
import { raceSignal } from "race-signal";

const ATTEMPTS = 5;
/** So that three silences, which are slow to find out, use up the attempts. */
const ATTEMPTS_A_SILENCE = 2;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface Patience {
  /** How long a server may send nothing. */
  silenceMs: number;
  /** The wait after a first failure, which each further one doubles. */
  firstWaitMs: number;
  /** The longest wait that a server may ask for. */
  longestWaitMs: number;
}

/** For someone who is watching. */
export const PATIENCE: Patience = { silenceMs: 15_000, firstWaitMs: 200, longestWaitMs: 30_000 };
/** The package's own scripts are small, but their progress cannot be watched. */
export const SCRIPT_MS = 45_000;

/** A failure that another attempt would only repeat. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

/** A server has said when to come back. */
export class Busy extends Error {
  constructor(
    status: number,
    readonly waitMs: number,
  ) {
    super(`the server answered ${status}, and asks for a wait of ${Math.ceil(waitMs / 1000)} s`);
  }
}

export function unlessSilent<T>(work: Promise<T>, ms: number): Promise<T> {
  const message = `nothing arrived for ${ms / 1000} s`;
  return pTimeout(work, { milliseconds: Math.min(ms, LONGEST_TIMER_MS), message });
}

/** Counts the failures since a download last got any further. */
export class Retries {
  #failures = 0;

  constructor(
    private readonly signal = new AbortController().signal,
    private readonly patience = PATIENCE,
  ) {}

  reset(): void {
    this.#failures = 0;
  }

  /** Waits until the next attempt is due, or throws `error` if there is to be none. */
  async after(error: unknown): Promise<void> {
    const { signal, patience } = this;
    const asked = error instanceof Busy ? error.waitMs : 0;
    const waitMs = Math.max(asked, patience.firstWaitMs * 2 ** this.#failures);
    this.#failures += error instanceof TimeoutError ? ATTEMPTS_A_SILENCE : 1;
    const isInVain = error instanceof Refusal || asked > patience.longestWaitMs;
    if (isInVain || signal.aborted || this.#failures >= ATTEMPTS) throw error;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const due = new Promise((resume) => (timer = setTimeout(resume, waitMs)));
    await raceSignal(due, signal).finally(() => clearTimeout(timer));
  }
}

export async function withRetries<T>(attempt: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  for (const retries = new Retries(signal); ;) {
    try {
      return await attempt();
    } catch (error) {
      await retries.after(error);
    }
  }
}
