/** Sources, identity, policy and audit. It runs on the caller's thread, where their functions are. */
import type { Connection } from "../connection";
import type { Methods } from "../engine/methods";
import { asSelfRagError, closed, invalid, messageOf, SelfRagError } from "../error";
import type * as Api from "../types";
import { AuditLog } from "./audit";
import { Credentials } from "./credentials";
import { Inquiry, type Outcome, type Purpose } from "./inquiry";
import type { Policy } from "./policy";
import { Remote } from "./remote";
import { checkSources } from "./sources/connect";
import type { AccessOptions } from "./types";

const ANONYMOUS: Api.Identity = { sub: "anonymous" };

type Request<Name extends "ask" | "search" | "verify" | "surroundings"> = Parameters<
  Methods[Name]
>[0];

interface Caller {
  identity?: Api.Identity;
  signal?: AbortSignal;
}

export class Access {
  readonly #running = new Map<AbortController, Promise<unknown>>();

  private constructor(
    readonly connection: Connection,
    private readonly identity: Api.Identity,
    readonly remotes: Remote[],
    readonly policy?: Policy,
    readonly audit?: AuditLog,
  ) {}

  static async open(connection: Connection, options: AccessOptions): Promise<Access> {
    const { sources = [], identity = ANONYMOUS, policy, audit } = options;
    checkSources(sources);
    const credentials = new Credentials(options.credentials);
    // An empty policy denies everything, so only its absence may stand for none.
    const rules =
      policy === undefined
        ? undefined
        : await (
            await import("./policy")
          ).Policy.open(isOptions(policy) ? policy : { text: policy });
    const log =
      audit === undefined
        ? undefined
        : await AuditLog.open(isOptions(audit) ? audit : { to: audit });
    const remotes = await Promise.all(sources.map((it) => Remote.open(it, credentials, identity)));
    return new Access(connection, identity, remotes, rules, log);
  }

  ask(request: Request<"ask">, caller: Caller, emit: (event: Api.RunEvent) => void) {
    return this.#inquire("ask", request.question, request.filter, caller, async (inquiry) => {
      // The loop's own trace lacks the sources that failed.
      const failures: [number, Api.Step][] = [];
      let steps = 0;
      const onNotice = (event: Api.RunEvent) => {
        if (event.type === "step") steps++;
        emit(event);
      };
      inquiry.onFailure = (failure) => {
        const step = { step: "unavailable" as const, ...failure };
        failures.push([steps, step]);
        onNotice({ type: "step", ...step });
      };
      const guarded = { ...request, guard: await inquiry.guard() };
      const answer = await this.connection.call("ask", guarded, { ...inquiry.options, onNotice });
      for (const [at, step] of failures) answer.trace.splice(at, 0, step);
      return [answer, { outcome: answer.outcome, used: citationsOf(answer) }];
    });
  }

  search(request: Request<"search">, caller: Caller): Promise<Api.SearchResult> {
    return this.#inquire("search", request.query, request.filter, caller, async (inquiry) => {
      const guarded = { ...request, guard: await inquiry.guard() };
      const result = await this.connection.call("search", guarded, inquiry.options);
      return [inquiry.withFailures(result), { outcome: "done", used: result.passages }];
    });
  }

  verify(request: Request<"verify">, caller: Caller): Promise<Api.Verification> {
    return this.#inquire("verify", request.text, request.filter, caller, async (inquiry) => {
      const guarded = { ...request, guard: await inquiry.guard() };
      const result = await this.connection.call("verify", guarded, inquiry.options);
      return [inquiry.withFailures(result), { outcome: "done", used: citationsOf(result) }];
    });
  }

  read(request: Request<"surroundings">, caller: Caller): Promise<Api.Passage[]> {
    return this.#inquire("read", request.place.document, undefined, caller, async (inquiry) => {
      const guarded = { ...request, guard: await inquiry.guard() };
      const used = await this.connection.call("surroundings", guarded, inquiry.options);
      return [used, { outcome: "done", used }];
    });
  }

  /** Fails if every call would: nothing can be recorded, or there is nothing to read. */
  async check(): Promise<void> {
    await this.audit?.check();
    const held = await this.connection.call("domains", undefined);
    if (held.length > 0 || this.remotes.length === 0) return;
    const { signal } = new AbortController();
    await Promise.any(this.remotes.map((it) => it.domains(signal))).catch(({ errors }) => {
      const message = `No source answers (${errors.map(messageOf).join("; ")}).`;
      throw new SelfRagError("source_unavailable", message);
    });
  }

  async close(): Promise<void> {
    for (const controller of this.#running.keys()) controller.abort(closed());
    await Promise.allSettled(this.#running.values());
    await Promise.all(this.remotes.map(({ connector }) => connector.close?.()));
  }

  #inquire<T>(
    call: Purpose["call"],
    text: string,
    filter: Api.Filter | undefined,
    { identity = this.identity, signal: own }: Caller,
    work: (inquiry: Inquiry) => Promise<[T, Outcome]>,
  ): Promise<T> {
    const ending = new AbortController();
    const run = async () => {
      if (typeof identity?.sub !== "string" || !identity.sub) {
        throw invalid("The identity has no sub. Give { sub, claims }.");
      }
      const signal = own ? AbortSignal.any([own, ending.signal]) : ending.signal;
      const inquiry = await Inquiry.begin(this, { call, text, filter, identity, signal });
      try {
        const [result, outcome] = await work(inquiry);
        await inquiry.end(outcome);
        return result;
      } catch (cause) {
        const error = asSelfRagError(cause);
        await inquiry.record([{ event: "end", outcome: error.code }]).catch(() => undefined);
        throw error;
      }
    };
    const running = run().finally(() => {
      this.#running.delete(ending);
      ending.abort(closed());
    });
    this.#running.set(ending, running);
    return running;
  }
}

function isOptions<T>(value: T): value is Exclude<T, string | ((lines: string) => unknown)> {
  return typeof value === "object" && value !== null;
}

function citationsOf({ sentences }: { sentences: Api.Sentence[] }): Api.Place[] {
  return sentences.flatMap(({ citations }) => citations);
}
