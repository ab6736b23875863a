import { host } from "#host";
import type { Methods } from "../engine/methods";
import { aborted, invalid, messageOf, SelfRagError } from "../error";
import type { Reply, Thread } from "../protocol";

interface CallOptions<Notice> {
  signal?: AbortSignal;
  onNotice?: (notice: Notice) => void;
  transfer?: ArrayBuffer[];
}

interface Pending {
  resolve(result: never): void;
  reject(error: SelfRagError): void;
  onNotice?(notice: unknown): void;
}

/** Calls the methods of one worker. Every call settles, whatever becomes of the worker. */
export class Connection {
  readonly #pending = new Map<number, Pending>();
  readonly #thread: Thread;
  #calls = 0;
  #ending?: SelfRagError;

  constructor() {
    this.#thread = host.spawn({
      onReply: (reply) => this.#receive(reply),
      onCrash: (cause) =>
        this.end(new SelfRagError("internal", `The worker stopped: ${cause}. Open selfrag again.`)),
    });
  }

  get hasEnded(): boolean {
    return this.#ending !== undefined;
  }

  async call<Name extends keyof Methods, Notice = never>(
    method: Name,
    argument: Parameters<Methods[Name]>[0],
    { signal, onNotice, transfer = [] }: CallOptions<Notice> = {},
  ): Promise<Awaited<ReturnType<Methods[Name]>>> {
    if (this.#ending) throw this.#ending;
    if (signal?.aborted) throw aborted();
    const call = this.#calls++;
    try {
      this.#thread.post({ call, method, argument }, transfer);
    } catch (cause) {
      throw invalid(`An option is not plain data: ${messageOf(cause)}`);
    }
    const abort = () => this.#thread.post({ call, abort: true }, []);
    signal?.addEventListener("abort", abort);
    this.#thread.setBusy(true);
    try {
      return await new Promise<never>((resolve, reject) =>
        this.#pending.set(call, { resolve, reject, onNotice }),
      );
    } finally {
      signal?.removeEventListener("abort", abort);
      this.#pending.delete(call);
      this.#thread.setBusy(this.#pending.size > 0);
    }
  }

  end(reason: SelfRagError = closed()): void {
    this.#ending ??= reason;
    this.#thread.end();
    for (const { reject } of this.#pending.values()) reject(this.#ending);
  }

  #receive(reply: Reply): void {
    // pdf.js posts a message of its own, which belongs to no call.
    const pending = this.#pending.get(reply.call);
    if ("notice" in reply) pending?.onNotice?.(reply.notice);
    else if ("error" in reply) {
      pending?.reject(new SelfRagError(reply.error.code, reply.error.message));
    } else pending?.resolve(reply.result as never);
  }
}

export function closed(): SelfRagError {
  return new SelfRagError("closed", "This SelfRag is closed. Open another.");
}
