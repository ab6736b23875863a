/** One `SelfRag` behind its queues, from its opening to its last request. */
import { unlessAborted } from "../abort";
import { accessOf } from "../access/registry";
import { SelfRag } from "../client/self-rag";
import { asSelfRagError, invalid } from "../error";
import { Lane } from "./lane";
import { Metrics } from "./metrics";
import { Refusal } from "./refusal";
import type { HandlerOptions } from "./types";

/** A search takes a small part of an answer's time, and must not wait behind answers. */
const SEARCHES_AN_ANSWER = 4;

export class Service {
  readonly metrics = new Metrics();
  readonly #lanes: Record<"answers" | "searches", Lane>;
  readonly #timeoutMs: number;
  readonly #accepted = new Set<Promise<unknown>>();
  #opening?: Promise<SelfRag>;
  #isClosing = false;

  constructor(private readonly options: HandlerOptions) {
    const { concurrency = 2, queue = 16, timeoutMs = 120_000 } = options;
    for (const [name, value] of Object.entries({ concurrency, queue, timeoutMs })) {
      const least = name === "queue" ? 0 : 1;
      if (Number.isInteger(value) && value >= least && value < 2 ** 31) continue;
      throw invalid(`${name} is ${value}. Give a whole number from ${least}.`);
    }
    this.#timeoutMs = timeoutMs;
    this.#lanes = {
      answers: new Lane(concurrency, queue),
      searches: new Lane(concurrency * SEARCHES_AN_ANSWER, queue * SEARCHES_AN_ANSWER),
    };
  }

  /** An opening that failed is tried again by the next request. */
  async rag(): Promise<SelfRag> {
    this.#refuseIfClosing();
    this.#opening ??= SelfRag.open({ ...this.options, preload: !this.options.searchOnly });
    try {
      return await this.#opening;
    } catch (error) {
      this.#opening = undefined;
      throw error;
    }
  }

  /** Queues `work`, and stops it when the client leaves or its time is up. */
  async run<T>(
    route: string,
    left: AbortSignal,
    work: (rag: SelfRag, signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const lane = route === "/v1/search" ? this.#lanes.searches : this.#lanes.answers;
    if (this.options.searchOnly && lane === this.#lanes.answers) {
      throw new Refusal(501, "search_only", "This server only searches. Use /v1/search.");
    }
    this.#refuseIfClosing();
    const [late, start] = [new AbortController(), Date.now()];
    const timer = setTimeout(() => late.abort(), this.#timeoutMs);
    const [signal, opening] = [AbortSignal.any([left, late.signal]), this.rag()];
    opening.catch(() => undefined);
    const working = lane.run(signal, async () =>
      work(await unlessAborted(opening, signal), signal),
    );
    this.#accepted.add(working);
    try {
      const result = await working;
      this.metrics.observe("request_seconds", (Date.now() - start) / 1000, { route });
      return result;
    } catch (error) {
      if (left.aborted) throw new Refusal(408, "aborted", "The client has left.");
      if (late.signal.aborted)
        throw new Refusal(504, "timeout", `It took over ${this.#timeoutMs} ms.`);
      if (!(error instanceof Refusal) && asSelfRagError(error).code === "internal") {
        await this.#replaceIfDead(opening);
      }
      throw error;
    } finally {
      clearTimeout(timer);
      this.#accepted.delete(working);
    }
  }

  async recordRefusal(route: string, reason: string): Promise<void> {
    if (this.options.audit === undefined) return;
    const record = { call: route, event: "unauthenticated", reason };
    await accessOf.get(await this.rag())?.audit?.append([record]);
  }

  async renderMetrics(): Promise<string> {
    const rag = await this.rag();
    const { cache, memoryBytes } = await rag.status();
    const { answers, searches } = this.#lanes;
    return this.metrics.render({
      cache_hits_total: cache.hits,
      cache_misses_total: cache.misses,
      requests_running: answers.running + searches.running,
      requests_waiting: answers.waiting + searches.waiting,
      memory_bytes: memoryBytes,
      audit_lines: accessOf.get(rag)?.audit?.last.sequence,
    });
  }

  async close(): Promise<void> {
    this.#isClosing = true;
    await Promise.allSettled(this.#accepted);
    await (await this.#opening?.catch(() => undefined))?.close();
  }

  #refuseIfClosing(): void {
    if (!this.#isClosing) return;
    throw new Refusal(503, "closed", "The server is stopping.", { "retry-after": "1" });
  }

  /** A worker that has crashed fails every later call. */
  async #replaceIfDead(opening: Promise<SelfRag>): Promise<void> {
    const [rag, current] = await Promise.all([opening, this.#opening]).catch(() => []);
    const isAlive = await rag?.status().then(Boolean, () => false);
    if (!rag || rag !== current || isAlive) return;
    await rag.close();
    if ((await this.#opening) === rag) this.#opening = undefined;
  }
}
