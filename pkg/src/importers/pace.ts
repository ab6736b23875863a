import type { ImportOptions } from "./document";

/** Awaited between the steps of an import: reports progress, and throws once it is aborted. */
export type Pace = (done?: number, total?: number) => Promise<void>;

const LONGEST_TURN_MS = 30;

export function createPace({ signal, onProgress }: ImportOptions): Pace {
  let turnStart = performance.now();
  return async (done, total) => {
    if (done !== undefined && total !== undefined) onProgress?.(done, total);
    if (performance.now() - turnStart > LONGEST_TURN_MS) {
      // An abort reaches a worker as a message, which only a macrotask lets in.
      await new Promise((resolve) => setTimeout(resolve));
      turnStart = performance.now();
    }
    signal?.throwIfAborted();
  };
}

/** For a step within a larger task: it can be cancelled, but reports no progress of its own. */
export function silently(pace: Pace): Pace {
  return () => pace();
}
