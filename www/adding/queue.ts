/** Adds documents one at a time, once the model is there. */
import { batch, computed, signal } from "@preact/signals";
import type { Added, Progress, SelfRagError } from "selfrag";
import { chosenLibrary, home, isUsers, library, libraryId } from "../library/libraries";
import { refresh, type Session, whenOpen } from "../library/session";
import type { Addition } from "../storage/schema";
import { rememberedInTab } from "../storage/settings";
import { newId } from "../storage/tabs";
import { toast, warn } from "../ui/notices";
import { until } from "../until";
import { count, messageOf, someOf } from "../words";
import { admit, type Context, listShelf } from "./admit";
import type { Batch } from "./naming";
import { describeGaps, Report } from "./report";
import { forgetWaiting, inheritWaiting, isUnsaved, saveWaiting } from "./waiting";

/** Listing a large library after each of many small files would take longer than adding them. */
const LIST_EVERY_MS = 1000;

/** The app's own upkeep. It gives way to the user, and is found again on the next visit. */
export interface Chore {
  addition: Addition;
  onAdded?(added: Added | undefined): Promise<void>;
  onFailed?(error: SelfRagError): Promise<void>;
}

interface Job {
  id: string;
  library: string;
  addition: Addition;
  batch: Batch;
  chore?: Chore;
}

/** The first is the one being added. */
export const jobs = signal<Job[]>([]);
/** How many of the user's own additions wait. The library cannot be switched meanwhile. */
export const awaited = computed(() => jobs.value.filter(({ chore }) => !chore).length);
export const progress = signal<Progress | "reading">();

/** The file being read. It outlives only a tab that is killed, and would be killed again. */
const reading = rememberedInTab("adding");
const fatal = reading.value;
addEventListener("pagehide", () => (reading.value = ""));
addEventListener("beforeunload", (event) => {
  if (awaited.value > 0 && isUnsaved()) event.preventDefault();
});

let cancelling = new AbortController();
let isDraining = false;
let hasRefused = false;

libraryId.subscribe((id) => {
  jobs.value = jobs.value.filter((it) => !it.chore || it.library === id);
});

/** A user's documents go into a library of the user's, never the sample or a ready-made one. */
export async function addDocuments(more: Addition[]): Promise<void> {
  if (more.length === 0) return toast("There were no files to add.");
  if (!isUsers(library.value)) await until(() => awaited.value === 0);
  batch(() => {
    if (!isUsers(library.value)) chosenLibrary.value = home.value.id;
    enqueue(more);
  });
}

export function enqueue(more: Addition[]): void {
  // The ids sort in the order of the queue.
  const stem = `${Date.now()} ${newId()}`;
  const idOf = (index: number) => `${stem} ${String(index).padStart(9, "0")}`;
  void take(more.map((addition, index) => ({ id: idOf(index), addition })));
}

export function enqueueChores(chores: Chore[]): void {
  const keyOf = ({ addition }: Pick<Job, "addition">) => `${addition.isLinked} ${addition.name}`;
  const queued = new Set(jobs.value.map(keyOf));
  const fresh = chores.filter((it) => !queued.has(keyOf(it)));
  push(fresh.map((chore) => ({ id: newId(), addition: chore.addition, chore })));
}

/** Takes up what a closed or reloaded tab had yet to add to the open library. */
export function resumeAdditions(): Promise<void> {
  const id = libraryId.value;
  return inheritWaiting(id, async (left) => {
    if (libraryId.value === id) await take(left);
  });
}

export function cancelAdditions(): void {
  const names = jobs.value.map(({ addition }) => addition.name);
  toast(`Cancelled. ${count(names.length, "document")} not added: ${someOf(names)}.`);
  dropAdditions();
}

export function dropAdditions(): void {
  const ids = jobs.value.map(({ id }) => id);
  jobs.value = [];
  cancelling.abort();
  cancelling = new AbortController();
  void forgetWaiting(libraryId.value, ids);
}

function take(more: Pick<Job, "id" | "addition">[]): Promise<void> {
  const saved = saveWaiting(libraryId.value, more);
  push(more);
  return saved;
}

function push(more: Pick<Job, "id" | "addition" | "chore">[]): void {
  const shared = {
    library: libraryId.value,
    batch: { size: more.length, made: new Set<string>() },
  };
  const [first, ...rest] = [...jobs.value, ...more.map((it) => ({ ...it, ...shared }))];
  if (!first) return;
  jobs.value = [first, ...rest.filter((it) => !it.chore), ...rest.filter((it) => it.chore)];
  if (!isDraining) void drain();
}

async function drain(): Promise<void> {
  isDraining = true;
  while (jobs.value.length > 0) {
    let { signal } = cancelling;
    try {
      const opened = await whenOpen(signal);
      signal = AbortSignal.any([signal, opened.signal]);
      // One tab at a time, so that two cannot both find a name free.
      const lock = `selfrag-app adding ${opened.library}`;
      await navigator.locks.request(lock, { signal }, () => addAll(opened, signal));
    } catch (error) {
      if (!signal.aborted) {
        warn(error);
        cancelAdditions();
      }
      await refresh();
    }
    progress.value = undefined;
    reading.value = "";
  }
  isDraining = false;
}

/** What a closing library interrupts stays in the queue. */
async function addAll(opened: Session, signal: AbortSignal): Promise<void> {
  const onProgress = (it: Progress) => (progress.value = it);
  const context: Context = { opened, shelf: await listShelf(opened), signal, onProgress };
  const report = new Report();
  let listedAt = -Infinity;
  for (let job; (job = jobs.value[0]);) {
    signal.throwIfAborted();
    progress.value = "reading";
    const mayHaveCrashed = await run(job, context, report);
    await forgetWaiting(job.library, [job.id]);
    if (mayHaveCrashed || jobs.value.length === 1 || performance.now() - listedAt > LIST_EVERY_MS) {
      await refresh();
      listedAt = performance.now();
    }
    const done = job;
    jobs.value = jobs.value.filter((it) => it !== done);
  }
  const said = report.describe(library.value.name);
  if (said) toast(said);
}

/** Says whether the worker may have stopped. */
async function run({ addition, batch, chore }: Job, context: Context, report: Report) {
  const { name } = addition;
  try {
    if (name === fatal && !hasRefused) {
      hasRefused = true;
      throw new Error("the page stopped while it read this. This device may lack the memory.");
    }
    reading.value = name;
    const added = await admit(addition, batch, context);
    await chore?.onAdded?.(added);
    report.note(added?.source ?? name, added?.outcome ?? "skipped");
    if (added?.unread.length && !added.unchanged) warn(`${added.source}: ${describeGaps(added)}`);
    return false;
  } catch (error) {
    context.signal.throwIfAborted();
    // Most messages name the file already.
    const message = messageOf(error);
    warn(message.includes(name) ? message : `${name}: ${message}`);
    await chore?.onFailed?.(error as SelfRagError);
    return (error as SelfRagError).code === "internal";
  }
}
