/** One `SelfRag` behind its queues, from its opening to its last request. */
import { raceSignal } from "race-signal";
import { accessOf } from "../access/registry";
import { type OpenOptions, SelfRag } from "../client/self-rag";
import { asSelfRagError, invalid } from "../error";
import type { Answer, AskOptions, RunEvent, SearchResult, Verification } from "../types";
import { Lane } from "./lane";
import { Metrics } from "./metrics";
import { Opening } from "./opening";
import type { HandlerOptions } from "./options";
import { Refusal } from "./refusal";
import { Strangers } from "./strangers";

export const DEFAULT_TIMEOUT_MS = 120_000;
/** A search takes a small part of an answer's time, and must not wait behind answers. */
const SEARCHES_AN_ANSWER = 4;

export type LaneName = "answers" | "searches";

export type Found<T> = T & { indexing?: true };

/** A request, as the queue knows it. */
export interface Arrival {
  route: string;
  /** When it came, from which its time is counted. */
  time: number;
  /** Its client has left. */
  left: AbortSignal;
  /** Asks the runtime to let this go on after the response. */
  waitUntil?(work: Promise<unknown>): void;
}

export class Service {
  readonly metrics = new Metrics();
  readonly timeoutMs: number;
  readonly #lanes: Record<LaneName, Lane>;
  readonly #accepted = new Set<Promise<unknown>>();
  readonly #strangers = new Strangers(async (records) => {
    await accessOf.get(await this.#opened())?.audit?.append(records);
  });
  #opening?: Opening;
  #checking?: Promise<void>;
  #isClosing = false;

  constructor(
    readonly options: HandlerOptions,
    private readonly open = (settings: OpenOptions) => SelfRag.open(settings),
    private readonly isIndexing = () => false,
  ) {
    const { concurrency = 2, queue = 16, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
    for (const [name, value] of Object.entries({ concurrency, queue, timeoutMs })) {
      const least = name === "queue" ? 0 : 1;
      if (Number.isInteger(value) && value >= least && value < 2 ** 31) continue;
      throw invalid(`${name} is ${value}. Give a whole number from ${least}.`);
    }
    this.timeoutMs = timeoutMs;
    this.#lanes = {
      answers: new Lane(concurrency, queue),
      searches: new Lane(concurrency * SEARCHES_AN_ANSWER, queue * SEARCHES_AN_ANSWER),
    };
  }

  async rag(): Promise<SelfRag> {
    this.#refuseIfClosing();
    return this.#opened();
  }

  refuseUnlessAnswering(): void {
    if (!this.options.searchOnly) return;
    throw new Refusal(501, "search_only", "This server only searches. Use /v1/search.");
  }

  /** Queues `work`, and stops it when the client leaves or its time is up. */
  async run<T>(
    lane: LaneName,
    { route, time, left, waitUntil }: Arrival,
    work: (rag: SelfRag, signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    if (lane === "answers") this.refuseUnlessAnswering();
    this.#refuseIfClosing();
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), time + this.timeoutMs - Date.now());
    const [signal, opening] = [AbortSignal.any([left, late.signal]), this.#opened()];
    const working = this.#lanes[lane].run(signal, async () =>
      work(await raceSignal(opening, signal), signal),
    );
    // Others wait on the opening, on its place in the lane and on its audit lines.
    const settled = Promise.allSettled([opening, working]);
    waitUntil?.(settled);
    this.#accepted.add(working);
    try {
      const result = await working;
      this.metrics.observe("request_seconds", (Date.now() - time) / 1000, { route });
      return result;
    } catch (error) {
      if (left.aborted) throw new Refusal(408, "aborted", "The client has left.");
      if (late.signal.aborted)
        throw new Refusal(504, "timeout", `It took over ${this.timeoutMs} ms.`);
      if (!(error instanceof Refusal) && asSelfRagError(error).code === "internal") {
        await this.#dropIfDead();
      }
      throw error;
    } finally {
      clearTimeout(timer);
      this.#accepted.delete(working);
    }
  }

  async ask(rag: SelfRag, question: string, how: AskOptions, onEvent: (event: RunEvent) => void) {
    const run = rag.ask(question, how);
    for await (const event of run) onEvent(event);
    const answer: Answer = await run.answer;
    this.metrics.noteAnswer(answer);
    return answer;
  }

  /** For a search or a check, which says if it may have missed what has no vector yet. */
  async find<T extends SearchResult | Verification>(work: () => Promise<T>): Promise<Found<T>> {
    const indexing = this.isIndexing() || undefined;
    return { ...this.metrics.noteFailures(await work()), indexing };
  }

  /** Fails if every search would. It needs no token, so those that come together share one. */
  checkHealth(): Promise<void> {
    const check = async () => {
      await this.#dropIfDead();
      await accessOf.get(await this.rag())?.check();
    };
    if (!this.#opening?.rag) return check();
    return (this.#checking ??= check().finally(() => (this.#checking = undefined)));
  }

  async recordRefusal(route: string, reason: string): Promise<void> {
    this.#refuseIfClosing();
    if (this.options.audit !== undefined) await this.#strangers.note(route, reason);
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
    await this.#strangers.flush();
    await (await this.#opening?.wait().catch(() => undefined))?.close();
  }

  /** An opening that failed is tried again by the next request, and one that was cut off at once. */
  async #opened(): Promise<SelfRag> {
    const open = () => this.open({ ...this.options, preload: !this.options.searchOnly });
    const opening = (this.#opening ??= new Opening(open));
    const rag = await opening.wait().finally(() => {
      if (!opening.rag && this.#opening === opening) this.#opening = undefined;
    });
    return rag ?? this.#opened();
  }

  #refuseIfClosing(): void {
    if (!this.#isClosing) return;
    throw new Refusal(503, "closed", "The server is stopping.", { "retry-after": "1" });
  }

  /** A worker that has crashed fails every later call. */
  async #dropIfDead(): Promise<void> {
    const rag = this.#opening?.rag;
    if (!rag || (await rag.status().then(Boolean, () => false))) return;
    if (this.#opening?.rag === rag) this.#opening = undefined;
    await rag.close();
  }
}
