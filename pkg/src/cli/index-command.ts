import { constants } from "node:os";
import { invalid } from "../error";
import { Finder, type FindOptions, type Listing } from "./folders/find";
import type { Counts } from "./folders/report";
import { checkSomeRead, createMemory, sync, type SyncOptions } from "./folders/sync";
import { watchDocuments } from "./folders/watch";
import { withLibraryFile } from "./library-file";
import type { ModelOptions } from "./open";
import { say } from "./progress";

/** The most work that a crash can cost, unless the library is slow to save. */
const SAVE_EVERY_MS = 60_000;
/** The most of the time that such saving may take. */
const SAVE_SHARE = 0.1;
/** npx passes on the Ctrl-C that the terminal has sent already. */
const ECHO_MS = 1000;

interface Options extends ModelOptions, FindOptions {
  out?: string;
  to?: string;
  prune?: boolean;
  watch?: boolean;
}

export async function indexCommand(paths: string[], options: Options): Promise<void> {
  const { out, to = "", watch } = options;
  if (!out && !to) throw invalid("Say where to write: --out FILE.selfrag, or --to postgres://...");
  const finder = await Finder.open(paths, options);
  const signal = untilInterrupted();
  const syncing = { signal, memory: createMemory() };
  const round = async (isFirst: boolean) =>
    out
      ? writeLibrary(finder, out, options, syncing, isFirst)
      : (await import("./index-database")).writeDatabase(finder, to, options, syncing);
  try {
    const { listing, counts } = await round(true);
    if (watch) {
      say("Watching for changes. Ctrl-C stops.");
      const update = async () => (await round(false)).listing;
      return await watchDocuments(finder, listing, update, signal);
    }
    checkSomeRead(counts, paths);
    if (counts.closed > 0) process.exitCode = 1;
  } catch (error) {
    if (!signal.aborted || (error !== signal.reason && !isAbort(error))) throw error;
    say("Stopped. The documents that were finished are kept: run it again for the rest.");
    process.exitCode = 128 + constants.signals[signal.reason as NodeJS.Signals];
  }
}

/** Embeds only what is new or changed, and keeps what it has done however it ends. */
function writeLibrary(
  finder: Finder,
  out: string,
  options: ModelOptions,
  syncing: SyncOptions,
  isFirst: boolean,
): Promise<{ listing: Listing; counts: Counts }> {
  return withLibraryFile(out, { ...options, signal: syncing.signal }, async (file) => {
    let due = Date.now() + SAVE_EVERY_MS;
    async function onAdded() {
      const start = Date.now();
      if (start < due) return;
      await file.save();
      due = Date.now() + Math.max(SAVE_EVERY_MS, (Date.now() - start) / SAVE_SHARE);
    }
    const isWorthWriting = async () => !file.isNew || (await file.rag.documents()).length > 0;

    const listing = await finder.list();
    const counts = await sync(file.rag, listing, { ...syncing, onAdded }).catch(async (error) => {
      // If the worker has crashed, its error is the one to report.
      if (await isWorthWriting().catch(() => false)) await file.save();
      throw error;
    });
    if ((isFirst || counts.added + counts.dropped > 0) && (await isWorthWriting())) {
      await file.save();
      await file.describe(counts);
    }
    return { listing, counts };
  });
}

/** Its reason is the signal's name. A second signal ends the process at once. */
function untilInterrupted(): AbortSignal {
  const names = ["SIGINT", "SIGTERM", "SIGHUP"];
  const stop = new AbortController();
  function interrupt(name: string) {
    stop.abort(name);
    setTimeout(() => names.forEach((it) => process.off(it, interrupt)), ECHO_MS).unref();
  }
  for (const it of names) process.on(it, interrupt);
  return stop.signal;
}

function isAbort(error: unknown): boolean {
  return ["aborted", "ABORT_ERR"].includes(Object(error).code);
}
