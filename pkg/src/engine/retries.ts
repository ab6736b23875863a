/** When a download is tried again, and when it is given up. */
import { retry } from "es-toolkit/function";
import pTimeout, { TimeoutError } from "p-timeout";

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

export function withRetries<T>(
  attempt: () => Promise<T>,
  signal?: AbortSignal,
  { firstWaitMs, longestWaitMs } = PATIENCE,
): Promise<T> {
  const askedBy = (error: unknown) => (error instanceof Busy ? error.waitMs : 0);
  let used = 0;
  return retry(attempt, {
    signal,
    delay: (earlier, error) => Math.max(askedBy(error), firstWaitMs * 2 ** earlier),
    shouldRetry(error) {
      used += error instanceof TimeoutError ? ATTEMPTS_A_SILENCE : 1;
      return used < ATTEMPTS && !(error instanceof Refusal) && askedBy(error) <= longestWaitMs;
    },
  });
}
