/** `--watch`: calls back whenever the documents have changed. */
import { watch } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../error";
import { say } from "../progress";
import type { Finder, Listing } from "./find";

/** An editor saves in several steps. */
const QUIET_MS = 250;
/** A network disk tells of no change, so the folders are also listed again from time to time. */
const POLL_MS = 5000;
/** The most of the time that such listing may take. */
const POLL_SHARE = 0.02;

/** Ends when `signal` aborts. A round that fails is reported once, and tried again. */
export async function watchDocuments(
  finder: Finder,
  synced: Listing,
  update: () => Promise<Listing>,
  signal: AbortSignal,
): Promise<void> {
  let latest = synced;
  let failure = "";
  while (!signal.aborted) {
    // Watched before they are listed, so that no change falls between the two.
    const changes = watchFolders(latest.watched);
    const start = Date.now();
    try {
      const listing = await finder.list();
      const hasNewFolders = listing.watched.join() !== latest.watched.join();
      const pause = Math.max(POLL_MS, (Date.now() - start) / POLL_SHARE);
      if (failure || stateOf(listing) !== stateOf(latest)) latest = await update();
      else if (hasNewFolders) latest = listing;
      else await changes.next(pause, signal);
      failure = "";
    } catch (error) {
      if (signal.aborted) return;
      if (failure !== messageOf(error)) say(`${messageOf(error)} The library stays as it was.`);
      failure = messageOf(error);
      await sleep(POLL_MS, undefined, { signal }).catch(() => undefined);
    } finally {
      changes.close();
    }
  }
}

function stateOf({ documents, closed, leftOut }: Listing): string {
  return JSON.stringify([documents.map(({ id, stamp }) => [id, stamp]), closed, leftOut]);
}

function watchFolders(folders: string[]) {
  const change = new AbortController();
  const notice = () => change.abort();
  const watchers = [...new Set(folders)].flatMap((folder) => {
    try {
      return watch(folder, notice).on("error", notice);
    } catch {
      // It has gone, or the system allows no more watchers. Listing it again covers both.
      return [];
    }
  });
  return {
    async next(longest: number, stop: AbortSignal) {
      const signal = AbortSignal.any([change.signal, stop]);
      await sleep(longest, undefined, { signal }).catch(() => sleep(QUIET_MS));
    },
    close: () => watchers.forEach((it) => it.close()),
  };
}
