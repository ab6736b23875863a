import { host } from "#host";
import type { Methods } from "./engine/methods";
import { aborted, asSelfRagError, closed, invalid, messageOf, SelfRagError } from "./error";
import type { Found, Lookup, Permit } from "./lookup";
import { type Bytes, type ClientSide, link, type WorkerSide } from "./protocol";
import type { Progress } from "./types";

interface CallOptions<Notice> {
  signal?: AbortSignal;
  onNotice?: (notice: Notice) => void;
  transfer?: ArrayBuffer[];
  lookUp?: (lookup: Lookup | Found) => Promise<Permit>;
}

interface Pending extends CallOptions<never> {
  connection: Connection;
  reject(error: SelfRagError): void;
}

/** One worker, which lasts as long as any of its connections. */
class Line {
  readonly connections = new Set<Connection>();
  readonly pending = new Map<number, Pending>();
  readonly thread = host.spawn((cause) => {
    const message = `The worker stopped: ${cause}. Open selfrag again.`;
    for (const it of this.connections) it.end(new SelfRagError("internal", message));
  });
  readonly worker = link<WorkerSide, ClientSide>(
    {
      notify: (call, notice) => {
        const pending = this.pending.get(call);
        // Apart, since birpc would hide what a listener throws.
        queueMicrotask(() => {
          if (pending) return pending.onNotice?.(notice as never);
          // A model that loads on first use reports to the call that opened it, which is over.
          if ("stage" in notice) for (const it of this.connections) it.onLoad?.(notice);
        });
      },
      lookUp: (call, wanted) => this.#lookUp(call, wanted),
    },
    this.thread,
  );
  numbers = 0;

  /** Why a lookup failed is for the caller alone. The worker hears only of an abort. */
  async #lookUp(call: number, wanted: Lookup | Found): Promise<Permit> {
    const pending = this.pending.get(call);
    const permit = await pending
      ?.lookUp?.(wanted)
      .catch((it) => pending.reject(asSelfRagError(it)));
    if (permit) return permit;
    void this.worker.abort.asEvent(call);
    throw aborted();
  }
}

/** Calls the methods of one session in a worker. Every call settles, whatever becomes of it. */
export class Connection {
  readonly #line: Line;
  readonly session: number;
  #ending?: SelfRagError;

  /** Starts a worker, or joins that of `beside`. */
  constructor(
    beside?: Connection,
    readonly onLoad?: (progress: Progress) => void,
  ) {
    if (beside?.hasEnded) throw beside.#ending;
    this.#line = beside ? beside.#line : new Line();
    this.#line.connections.add(this);
    this.session = this.#line.numbers++;
  }

  get hasEnded(): boolean {
    return this.#ending !== undefined;
  }

  async call<Name extends keyof Methods, Notice = never>(
    method: Name,
    argument: Parameters<Methods[Name]>[0],
    { signal, onNotice, transfer, lookUp }: CallOptions<Notice> = {},
  ): Promise<Awaited<ReturnType<Methods[Name]>>> {
    if (this.#ending) throw this.#ending;
    if (signal?.aborted) throw aborted();
    const { thread, worker, pending } = this.#line;
    const call = this.#line.numbers++;
    const abort = () => void worker.abort.asEvent(call);
    signal?.addEventListener("abort", abort);
    thread.setBusy(true);
    try {
      return await new Promise<never>((resolve, reject) => {
        pending.set(call, { connection: this, reject, onNotice, lookUp });
        const request = { call, session: this.session, method, argument, transfer };
        worker.run(request).then(resolve as never, (error) => reject(failureOf(error)));
      });
    } finally {
      signal?.removeEventListener("abort", abort);
      pending.delete(call);
      thread.setBusy(pending.size > 0);
    }
  }

  end(reason: SelfRagError = closed()): void {
    if (this.#ending) return;
    this.#ending = reason;
    const { connections, thread, pending } = this.#line;
    connections.delete(this);
    if (connections.size === 0) thread.end();
    for (const { connection, reject } of pending.values()) if (connection === this) reject(reason);
  }
}

/** The worker's failures arrive as plain data, so an `Error` is from posting the call. */
function failureOf(error: unknown): SelfRagError {
  if (error instanceof Error) return invalid(`An option is not plain data: ${messageOf(error)}`);
  return asSelfRagError(error);
}

/** For a worker's `Platform`: it starts a second worker. */
export async function buildGraphApart(vectors: Bytes, signal: AbortSignal): Promise<Bytes> {
  const worker = new Connection();
  const end = () => worker.end();
  signal.addEventListener("abort", end);
  try {
    return (await worker.call("buildGraph", vectors)) as Bytes;
  } finally {
    signal.removeEventListener("abort", end);
    end();
  }
}
