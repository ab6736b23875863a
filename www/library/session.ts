/** The chosen library, open on the chosen model. */
import { batch, computed, signal } from "@preact/signals";
import type { DocumentInfo, SelfRag, Status } from "selfrag";
import { surveyModels } from "../model/kept";
import {
  chosenTier,
  closeModel,
  interrupted,
  offered,
  openModel,
  settleFor,
  standby,
  tier,
} from "../model/model";
import { readSite } from "../site";
import { holdLibrary } from "../storage/tabs";
import { warn } from "../ui/notices";
import { until } from "../until";
import { messageOf } from "../words";
import { openContents } from "./contents";
import {
  chosenLibrary,
  library,
  libraryId,
  loadLibraries,
  readyMade,
  recordCount,
} from "./libraries";
import { fillSample } from "./sample";

export interface Session {
  rag: SelfRag;
  /** The library's id. */
  library: string;
  /** Aborted when it closes. */
  signal: AbortSignal;
}

type Phase =
  | { name: "starting" }
  | { name: "choosing"; crashed?: string }
  | { name: "loading" }
  | { name: "failed"; message: string }
  | { name: "ready"; session: Session };

export const phase = signal<Phase>({ name: "starting" });
export const session = computed(() => (phase.value.name === "ready" ? phase.value.session : null));
export const status = signal<Status>();
/** With the removed documents that can still be brought back. */
export const held = signal<DocumentInfo[]>([]);
export const documents = computed(() => {
  const binned = new Set(library.value.binned);
  return held.value.filter(({ id }) => !binned.has(id));
});

let current = new AbortController();
let closing: Promise<unknown> = Promise.resolve();

libraryId.subscribe(() => {
  if (!["starting", "choosing"].includes(phase.peek().name)) void open();
});

export async function start(): Promise<void> {
  const crashed = phase.value.name === "starting" && interrupted.value;
  void close({ name: "starting" });
  closeModel();
  try {
    await surveyModels();
    ({ tiers: offered.value, libraries: readyMade.value } = await readSite());
  } catch (error) {
    return fail(error);
  }
  if (crashed) chooseAgain(crashed);
  else void open();
}

export function openTier(name: string): void {
  chosenTier.value = name;
  // Else a site's next ready-made library would take the place of the one in use.
  chosenLibrary.value = libraryId.value;
  closeModel();
  void open();
}

export function cancelDownload(): void {
  if (!standby.value) return chooseAgain();
  settleFor(standby.value);
  void open();
}

export function chooseAgain(crashed?: string): void {
  chosenTier.value = "";
  void close({ name: "choosing", crashed });
  closeModel();
}

export function close(next: Phase): Promise<unknown> {
  const closed = session.value?.rag.close();
  closing = Promise.allSettled([closing, closed]);
  current.abort();
  batch(() => {
    phase.value = next;
    held.value = [];
    status.value = undefined;
  });
  return closing;
}

async function open(): Promise<void> {
  const [wanted, record] = [tier.value, library.value];
  if (!wanted) return void close({ name: "choosing" });
  const closed = close({ name: "loading" });
  const { signal } = (current = new AbortController());
  let release: (() => void) | undefined;
  let rag: SelfRag | undefined;
  try {
    const [model] = await Promise.all([openModel(wanted), closed]);
    release = await holdLibrary(record.id);
    // If another tab has deleted it by now, this opens another, and aborts.
    await loadLibraries().catch(() => undefined);
    signal.throwIfAborted();
    rag = await openContents(record, { model, signal });
    if (record.kind === "sample") await fillSample(rag, signal);
    const opened = { rag, library: record.id, signal };
    const expected = library.value.documents;
    await survey(opened, () => (phase.value = { name: "ready", session: opened }));
    if (expected && held.value.length === 0) {
      warn(
        `The browser has cleared “${record.name}”. Add its documents again, or restore a backup.`,
      );
    }
    await until(() => session.value !== opened);
  } catch (error) {
    if (!signal.aborted) fail(error);
  } finally {
    await rag?.close().catch(() => undefined);
    release?.();
  }
}

/** The worker may be what failed, so the next attempt starts a new one. */
function fail(error: unknown): void {
  void close({ name: "failed", message: messageOf(error) });
  closeModel();
}

/** Reads the list of documents and the status anew. */
export async function refresh(): Promise<void> {
  const opened = session.value;
  if (!opened) return;
  try {
    await survey(opened);
  } catch (error) {
    if (session.value === opened) fail(error);
  }
}

async function survey({ rag, library, signal }: Session, alongside?: () => void): Promise<void> {
  const found = await Promise.all([rag.documents(), rag.status()]);
  signal.throwIfAborted();
  batch(() => {
    [held.value, status.value] = found;
    alongside?.();
  });
  await recordCount(library, found[0].length);
}

/** Waits through a choice, a download or a failure, so that what is asked early is not lost. */
export function whenOpen(signal: AbortSignal): Promise<Session> {
  return until(() => session.value, signal);
}
