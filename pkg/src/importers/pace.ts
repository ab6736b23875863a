import type { ImportOptions } from "./document";

/** Awaited between the steps of an import: reports progress, and throws once it is aborted. */
export type Pace = (done?: number, total?: number) => Promise<void>;

const LONGEST_TURN_MS = 30;
const CHUNK_LENGTH = 64 * 1024;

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

/** Feeds a long text to a parser, and reports how much of it is read. */
export async function inChunks(text: string, pace: Pace, write: (chunk: string) => void) {
  for (let start = 0; start < text.length; start += CHUNK_LENGTH) {
    write(text.slice(start, start + CHUNK_LENGTH));
    await pace(Math.min(start + CHUNK_LENGTH, text.length), text.length);
  }
}
