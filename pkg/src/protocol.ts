/** What passes between a client and its worker. A call's notices arrive before its result. */
import { type BirpcReturn, createBirpc } from "birpc";
import { asSelfRagError } from "./error";
import type { Found, Lookup, Permit } from "./lookup";
import type { Progress, RunEvent } from "./types";

export type Bytes = Uint8Array<ArrayBuffer>;

export type Notice = Progress | RunEvent;

export interface Request {
  call: number;
  session: number;
  method: string;
  argument: unknown;
  transfer?: ArrayBuffer[];
}

export interface WorkerSide {
  run(request: Request): Promise<unknown>;
  abort(call: number): void;
}

export interface ClientSide {
  notify(call: number, notice: Notice): void;
  lookUp(call: number, wanted: Lookup | Found): Promise<Permit>;
}

/** What a method in the worker knows of its caller. */
export interface Call {
  signal: AbortSignal;
  notify(notice: Notice): void;
}

/** A call whose client may answer its lookups. If one fails there, the client aborts the call. */
export interface Inquiring extends Call {
  lookUp(lookup: Lookup | Found): Promise<Permit>;
}

export interface Port {
  post(message: unknown, transfer: ArrayBuffer[]): void;
  listen(receive: (message: unknown) => void): void;
}

/** A worker, as its client sees it. */
export interface Thread extends Port {
  /** An idle worker does not keep a Node process alive. */
  setBusy(isBusy: boolean): void;
  end(): void;
}

/** Offers `local` to the other side, and gives that side's functions. */
export function link<Remote extends object, Local extends object>(
  local: Local,
  port: Port,
): BirpcReturn<Remote, Local> {
  return createBirpc<Remote, Local>(local, {
    timeout: -1,
    on: (receive) => void port.listen(receive),
    post(sent: { a?: [Partial<Request>]; e?: unknown }) {
      // A cloned error would lose its code.
      const error = sent.e ? asSelfRagError(sent.e) : undefined;
      const e = error && { code: error.code, message: error.message };
      port.post({ ...sent, e }, sent.a?.[0].transfer ?? []);
    },
    // A result that cannot be posted fails its call, and not the thread.
    onGeneralError: (_, answered) => answered !== undefined,
  });
}

/** What a page's worker says first, once its scripts have arrived. */
export const STARTED = "started";

/** Stands for a model's picked files. As a `file:` URL, it is never copied into the cache. */
export const PICKED_FOLDER = "file:///(picked)/";

export const TIERS = ["small", "base", "large"];
