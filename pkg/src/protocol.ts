/**
 * What passes between a client and its worker. A call's notices arrive before its result. Comlink
 * loses that order, since each callback gets a channel of its own. birpc has no callbacks, aborts or
 * transfers, and adding them takes more code than it saves.
 */
import type { ErrorCode } from "./error";
import type { Found, Lookup, Permit } from "./lookup";
import type { Progress, RunEvent } from "./types";

export type Bytes = Uint8Array<ArrayBuffer>;

export type Request =
  | { call: number; session: number; method: string; argument: unknown }
  | { call: number; abort: true }
  | { call: number; lookup: number; found: Permit };

export type Notice = Progress | RunEvent;

export type Reply =
  | { call: number; notice: Notice }
  | { call: number; lookup: number; wanted: Lookup | Found }
  | { call: number; result: unknown }
  | { call: number; error: { code: ErrorCode; message: string } };

/** What a method in the worker knows of its caller. */
export interface Call {
  signal: AbortSignal;
  notify(notice: Notice): void;
}

/** A call whose client may answer its lookups. If one fails there, the client aborts the call. */
export interface Inquiring extends Call {
  lookUp(lookup: Lookup | Found): Promise<Permit>;
}

/** A worker, as its client sees it. */
export interface Thread {
  post(request: Request, transfer: ArrayBuffer[]): void;
  /** An idle worker does not keep a Node process alive. */
  setBusy(isBusy: boolean): void;
  end(): void;
}

export interface ThreadListener {
  onReply(reply: Reply): void;
  onCrash(cause: string): void;
}

/** What a page's worker says first, once its scripts have arrived. */
export const STARTED = "started";

/** Stands for a model's picked files. As a `file:` URL, it is never copied into the cache. */
export const PICKED_FOLDER = "file:///(picked)/";

export const TIERS = ["small", "base", "large"];
