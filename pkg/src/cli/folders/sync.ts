/** Makes a library hold what its files hold now. */
import { asSelfRagError, type ErrorCode, SelfRagError } from "../../error";
import type { Added, AddOptions, DocumentInfo, Progress } from "../../index";
import { say, showShare } from "../progress";
import { type Closed, type Found, isBehind, type Listing } from "./find";
import { isSettled } from "./judge";
import { load } from "./load";
import { type Counts, describeLeftOut, listSome } from "./report";

/** These are about one file. Any other failure would strike the next file too. */
const FILE_FAULTS = ["unreadable_file", "unsupported_file", "too_large", "invalid_input"];

type Held = Pick<DocumentInfo, "id" | "source"> & Partial<DocumentInfo> & { isOwn?: boolean };

export interface Target {
  add(file: Blob, options: AddOptions): Promise<Pick<Added, "unchanged"> & Partial<Added>>;
  remove(id: string): Promise<boolean>;
  documents(): Promise<Held[]>;
  /** Where runs do not take turns: no other one reads or writes this document during `work`. */
  exclusively?<T>(id: string, work: () => Promise<T>): Promise<T>;
}

/** What came of a file, which need not be read again while its stamp is the same. */
export interface Reading {
  stamp?: string;
  version?: string;
  /** Why it gave no text. */
  fault?: ErrorCode;
  notes: string[];
}

/** What one run passes to the next. */
export interface Memory {
  readings: Map<string, Reading>;
  /** What was said last time is not said again. */
  said: Set<string>;
}

export interface SyncOptions {
  memory?: Memory;
  /** The library also holds documents from elsewhere, which stay. Those that are `isOwn` are not. */
  keepsOthers?: boolean;
  embed?: AddOptions["embed"];
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** After each document that was embedded. */
  onAdded?: () => Promise<void>;
}

export function createMemory(readings: Iterable<[string, Reading]> = []): Memory {
  return { readings: new Map(readings), said: new Set() };
}

/**
 * A file that gives no text any more loses what it had. One that cannot be opened keeps it, since
 * nothing says that it has changed. Both are named.
 */
export async function sync(
  target: Target,
  listing: Listing,
  { memory = createMemory(), keepsOthers, embed, signal, onProgress, onAdded }: SyncOptions = {},
): Promise<Counts> {
  const { documents } = listing;
  const counts: Counts = { added: 0, unchanged: 0, dropped: 0, skipped: 0, closed: 0 };
  const held = new Map((await target.documents()).map((it) => [it.id, it]));
  const saidBefore = memory.said;
  memory.said = new Set();

  function tell(line: string): void {
    if (!saidBefore.has(line)) say(line);
    memory.said.add(line);
  }

  function tellClosed({ source, why }: Closed, kept: Held[]): void {
    counts.closed++;
    const age = kept.some((it) => it.outdated) ? ", as an older selfrag read it" : "";
    tell(`Cannot open ${source}: ${why}.${kept.length > 0 ? ` Its text stays${age}.` : ""}`);
  }

  function drop(id: string): Promise<boolean> {
    counts.dropped++;
    return target.remove(id);
  }

  async function add(document: Found, index: number): Promise<Reading | undefined> {
    const { id, source, domain, folders, stamp } = document;
    const old = [held.get(id) ?? []].flat();
    const report = (progress: Progress) => {
      showShare(progress, index, documents.length);
      onProgress?.(progress);
    };
    try {
      const file = await load(document, signal);
      if (file instanceof Blob) {
        const options = { id, domain, folders, embed, signal, onProgress: report };
        const { unchanged, version, unread = [] } = await target.add(file, options);
        counts[unchanged ? "unchanged" : "added"]++;
        if (!unchanged) await onAdded?.();
        const notes = unread.map(({ part, reason }) => `Not read in ${source}: ${part}: ${reason}`);
        return { stamp, version, notes };
      }
      if (file) tellClosed(file, old);
      else if (held.has(id)) await drop(id);
      return undefined;
    } catch (error) {
      signal?.throwIfAborted();
      const { code, message, cause } = asSelfRagError(error);
      if (!FILE_FAULTS.includes(code)) throw error;
      if (cause instanceof DOMException) {
        tellClosed({ source, why: "it changed while it was read, or its disk failed" }, old);
        return undefined;
      }
      counts.skipped++;
      // If `add` has dropped it already, its message says so.
      if (held.has(id) && (await drop(id))) say(`Dropped the earlier text of ${source}.`);
      return { stamp, fault: code, notes: [`Skipped. ${message}`] };
    }
  }

  describeLeftOut(listing).forEach(tell);
  const wanted = new Set(documents.map(({ id }) => id));
  for (const closed of listing.closed) {
    const kept = [...held.values()].filter(({ source }) => isBehind(source, closed));
    for (const { id } of kept) wanted.add(id);
    if (kept.length > 0 || !closed.isBrokenLink) tellClosed(closed, kept);
    else tell(`Skipped ${closed.source}: ${closed.why}.`);
  }
  // These go first, so that what was erased is gone even if the run is cut short.
  const own = [
    ...memory.readings.keys(),
    ...listing.leftOut.map(({ source }) => source),
    ...[...held.values()].filter(({ isOwn }) => isOwn).map(({ id }) => id),
  ];
  for (const id of new Set(keepsOthers ? own : [...own, ...held.keys()])) {
    if (wanted.has(id)) continue;
    if (held.has(id)) await drop(id);
    memory.readings.delete(id);
  }

  const skippedBefore: string[] = [];
  for (const [index, document] of documents.entries()) {
    signal?.throwIfAborted();
    const known = memory.readings.get(document.id);
    const isCurrent = known && isStillTrue(known, document, held.get(document.id));
    if (isCurrent) counts[known.fault ? "skipped" : "unchanged"]++;
    const read = () => add(document, index);
    const reading = isCurrent ? known : await (target.exclusively?.(document.id, read) ?? read());
    if (!reading) continue;
    memory.readings.set(document.id, reading);
    counts.fault = reading.fault ?? counts.fault;
    // A folder of photographs would otherwise bury each answer in the same complaints.
    if (isCurrent && reading.fault && documents.length > 1) skippedBefore.push(document.source);
    else reading.notes.forEach(tell);
  }
  if (skippedBefore.length > 0) tell(`Skipped, as before: ${listSome(skippedBefore)}`);
  return counts;
}

/** Call it once the library is saved, so that one whose last file was erased is left empty. */
export function checkSomeRead(counts: Counts, paths: string[]): void {
  const { added, unchanged, skipped, closed, fault = "unreadable_file" } = counts;
  if (added + unchanged > 0) return;
  const message =
    skipped + closed > 0
      ? "None of the documents could be read."
      : `There is no document in ${paths.join(", ")}.`;
  throw new SelfRagError(fault, message);
}

function isStillTrue(reading: Reading, { stamp }: Found, held?: Held): boolean {
  const isSameFile = isSettled(stamp) && reading.stamp === stamp;
  return isSameFile && reading.version === held?.version && !held?.outdated;
}
