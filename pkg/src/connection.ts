import { host } from "#host";
import type { Methods } from "./engine/methods";
import { aborted, asSelfRagError, closed, invalid, messageOf, SelfRagError } from "./error";
import type { Found, Lookup, Permit } from "./lookup";
import type { Bytes, Reply, Thread } from "./protocol";
import type { Progress } from "./types";

interface CallOptions<Notice> {
  signal?: AbortSignal;
  onNotice?: (notice: Notice) => void;
  transfer?: ArrayBuffer[];
  lookUp?: (lookup: Lookup | Found) => Promise<Permit>;
}

interface Pending {
  connection: Connection;
  resolve(result: never): void;
  reject(error: SelfRagError): void;
  onNotice?(notice: unknown): void;
  onLookup(number: number, lookup: Lookup | Found): void;
}

/** One worker, which lasts as long as any of its connections. */
class Line {
  readonly connections = new Set<Connection>();
  readonly pending = new Map<number, Pending>();
  readonly thread: Thread = host.spawn({
    onReply: (reply) => this.#receive(reply),
    onCrash: (cause) => {
      const message = `The worker stopped: ${cause}. Open selfrag again.`;
      for (const it of this.connections) it.end(new SelfRagError("internal", message));
    },
  });
  numbers = 0;

  #receive(reply: Reply): void {
    // pdf.js posts a message of its own, which belongs to no call.
    const pending = this.pending.get(reply.call);
    if ("notice" in reply) {
      if (pending) return pending.onNotice?.(reply.notice);
      // A model that loads on first use reports to the call that opened it, which is over.
      if ("stage" in reply.notice) for (const it of this.connections) it.onLoad?.(reply.notice);
    } else if ("wanted" in reply) pending?.onLookup(reply.lookup, reply.wanted);
    else if ("error" in reply) {
      pending?.reject(new SelfRagError(reply.error.code, reply.error.message));
    } else pending?.resolve(reply.result as never);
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
    { signal, onNotice, transfer = [], lookUp }: CallOptions<Notice> = {},
  ): Promise<Awaited<ReturnType<Methods[Name]>>> {
    if (this.#ending) throw this.#ending;
    if (signal?.aborted) throw aborted();
    const { thread, pending } = this.#line;
    const call = this.#line.numbers++;
    try {
      thread.post({ call, session: this.session, method, argument }, transfer);
    } catch (cause) {
      throw invalid(`An option is not plain data: ${messageOf(cause)}`);
    }
    const abort = () => thread.post({ call, abort: true }, []);
    signal?.addEventListener("abort", abort);
    thread.setBusy(true);
    try {
      return await new Promise<never>((resolve, reject) => {
        const onLookup = (lookup: number, wanted: Lookup | Found) =>
          lookUp?.(wanted).then(
            (found) => thread.post({ call, lookup, found }, []),
            (error: unknown) => {
              abort();
              reject(asSelfRagError(error));
            },
          );
        pending.set(call, { connection: this, resolve, reject, onNotice, onLookup });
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
