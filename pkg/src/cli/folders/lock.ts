import { setTimeout as sleep } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { storageError } from "../../engine/library/store";
import { hasCode } from "../../node/files";
import { say } from "../progress";

const RETRY_MS = 200;

/** Runs `work` once no other run is bringing `library` up to date, however long that takes. */
export async function inTurn<T>(
  library: string,
  signal: AbortSignal | undefined,
  work: () => Promise<T>,
): Promise<T> {
  // A run that was suspended loses its lock. Each writer guards against that in its own way.
  const options = { realpath: false, onCompromised: () => undefined };
  for (let attempt = 0; ; attempt++) {
    const release = await lock(library, options).catch((cause: unknown) => {
      if (!hasCode(cause, "ELOCKED")) throw storageError(library, cause, hasCode(cause, "ENOSPC"));
    });
    if (release) return work().finally(() => release().catch(() => undefined));
    if (attempt === 0) say(`Waiting for another run that is writing ${library}.`);
    await sleep(RETRY_MS, undefined, { signal });
  }
}
