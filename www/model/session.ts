/** The chosen model, and the chosen library open on it. */
import { batch, computed, effect, signal } from "@preact/signals";
import { type DocumentInfo, SelfRag, type Status } from "selfrag";
import { type Contents, locateContents } from "../library/contents";
import { chosenLibrary, library, readyMade, recordCount } from "../library/libraries";
import { fillSample } from "../library/sample";
import { remembered } from "../records";
import { readSite, type Tier } from "../site";
import { warn } from "../ui/notices";
import { messageOf } from "../words";
import { closeModel, interrupted, openModel } from "./model";

export interface Session {
  rag: SelfRag;
  /** The library's id. */
  library: string;
  save: Contents["save"];
}

type Phase =
  | { name: "choosing"; crashed?: string }
  | { name: "loading" }
  | { name: "failed"; message: string }
  | { name: "ready"; session: Session };

export const phase = signal<Phase>({ name: "loading" });
export const session = computed(() => (phase.value.name === "ready" ? phase.value.session : null));
export const documents = signal<DocumentInfo[]>([]);
export const status = signal<Status>();

export const tiers = signal<Tier[]>([]);
/** Empty until the user has agreed to a download. */
const chosenTier = remembered("tier");
export const tier = computed(() => tiers.value.find(({ name }) => name === chosenTier.value));

let current = new AbortController();
let closing: Promise<unknown> = Promise.resolve();

export async function start(): Promise<void> {
  try {
    ({ tiers: tiers.value, libraries: readyMade.value } = await readSite());
  } catch (error) {
    return fail(error);
  }
  if (interrupted.value) chooseAgain(interrupted.value);
  else void open();
}

export function openTier(name: string): void {
  chosenTier.value = name;
  // Else a site's next ready-made library would take the place of the one in use.
  openLibrary(library.value.id);
}

export function openLibrary(id: string): void {
  chosenLibrary.value = id;
  void open();
}

export function chooseAgain(crashed?: string): void {
  chosenTier.value = "";
  void close({ name: "choosing", crashed });
  closeModel();
}

export function close(next: Phase = { name: "loading" }): Promise<unknown> {
  current.abort();
  closing = Promise.allSettled([closing, session.value?.rag.close()]);
  batch(() => {
    phase.value = next;
    documents.value = [];
    status.value = undefined;
  });
  return closing;
}

async function open(): Promise<void> {
  const [wanted, { id, kind }] = [tier.value, library.value];
  if (!wanted) return chooseAgain();
  const closed = close();
  const { signal } = (current = new AbortController());
  let rag: SelfRag | undefined;
  try {
    const [model, { place, save }] = await Promise.all([
      openModel(wanted),
      locateContents(library.value),
      closed,
    ]);
    rag = await SelfRag.open({ model, library: place, copy: true, signal }).catch((error) => {
      if (error.code !== "storage_unavailable") throw error;
      return SelfRag.open({ model, signal });
    });
    if (kind === "sample") await fillSample(rag, signal);
    const found = await Promise.all([rag.documents(), rag.status()]);
    signal.throwIfAborted();
    [documents.value, status.value] = found;
    phase.value = { name: "ready", session: { rag, library: id, save } };
    if (library.value.documents && found[0].length === 0) {
      warn(`The browser has cleared “${library.value.name}”. Add its documents again.`);
    }
    void recordCount(id, found[0].length);
  } catch (error) {
    void rag?.close();
    if (!signal.aborted) fail(error);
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
    const found = await Promise.all([opened.rag.documents(), opened.rag.status()]);
    if (session.value !== opened) return;
    [documents.value, status.value] = found;
    await recordCount(opened.library, found[0].length);
  } catch (error) {
    if (session.value === opened) fail(error);
  }
}

/** Waits through a choice, a download or a failure, so that what is asked early is not lost. */
export function whenOpen(signal: AbortSignal): Promise<Session> {
  return until(() => session.value, signal);
}

export function until<T>(read: () => T | null | false, signal?: AbortSignal): Promise<T> {
  let stop: (() => void) | undefined;
  return new Promise<T>((resolve, reject) => {
    signal?.throwIfAborted();
    signal?.addEventListener("abort", () => reject(signal.reason));
    stop = effect(() => {
      const value = read();
      if (value) resolve(value);
    });
  }).finally(() => stop?.());
}
