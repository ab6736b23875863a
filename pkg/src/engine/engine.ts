import { invalid, SelfRagError } from "../error";
import type { Call } from "../protocol";
import type * as Api from "../types";
import { type Input, readInput } from "./library/input";
import { type LibraryPlace, openStore } from "./library/open";
import { describe, titled, toScope } from "./library/records";
import { Shelf } from "./library/shelf";
import { memoryStore } from "./library/store";
import { Models, type ModelSettings } from "./models/models";
import { Pacer, type Pause } from "./pace";
import type { Platform } from "./platform";
import { loadWasm, type Wasm } from "./wasm";

const DEFAULT_PASSAGES = 5;
const MAX_QUESTION_CHARS = 1000;
const MAX_QUERY_CHARS = 10_000;
/** A longer `passage` is cut up and searched, as a document would be. */
const LONGEST_WHOLE_PASSAGE = 2000;
const MAX_PASSAGE_CHARS = 100_000;

export interface Settings extends ModelSettings {
  library: LibraryPlace;
  preload: boolean | "none";
}

/** The loop's `Retriever`. */
interface Source {
  retrieve(query: string, count: number): Promise<Partial<Api.Passage>[]>;
  overview(message: string, orAll: boolean, count: number): Promise<Partial<Api.Passage>[]>;
}

/** What one `SelfRag` does, on its worker's side. */
export class Engine {
  private constructor(
    private readonly platform: Platform,
    private readonly wasm: Wasm,
    private readonly pacer: Pacer,
    private readonly models: Models,
    readonly shelf: Shelf,
  ) {}

  /** With a `lender`, it runs on that one's models. */
  static async open(platform: Platform, settings: Settings, call: Call, lender?: Engine) {
    const wasm = await loadWasm(platform);
    const store = await openStore(platform, settings.library, call.signal);
    const models = lender?.models ?? (await Models.open(platform, wasm, settings, call));
    const shelf = await Shelf.open(wasm, store, models);
    const pacer = lender?.pacer ?? new Pacer(platform);
    if (settings.preload !== "none") {
      if (settings.preload) await models.generator().then(() => models.reranker());
      await models.embedder();
    }
    await shelf.update(call, pacer.patiently(call.signal));
    return new Engine(platform, wasm, pacer, models, shelf);
  }

  async add({ input, ...options }: { input: Input } & Api.AddOptions, call: Call) {
    const file = await readInput(this.platform, input, call.signal);
    return this.shelf.add(file, options, call, this.pacer.patiently(call.signal));
  }

  ask(request: { question: string } & Api.AskOptions, call: Call): Promise<Api.Answer> {
    const { filter, threshold, ...rest } = request;
    checkText("question", rest.question, MAX_QUESTION_CHARS);
    let draft = "";
    const emit = (event: Api.RunEvent) => {
      if (event.type === "draft" || event.type === "retract") {
        draft = event.type === "draft" ? event.text : "";
      }
      call.notify(event);
    };
    return this.#generate(
      call,
      async ({ passes, thresholds }, pause) => {
        // The GPU failed in mid-answer, and the CPU starts afresh.
        if (draft) emit({ type: "retract", text: draft });
        const question = await this.shelf.restate(rest.question, toScope(filter));
        // A first question is its own query, so it is embedded while the gate decides.
        if (!rest.history?.length) void this.shelf.embedQuery(question.trim());
        const retrieve = threshold ?? thresholds.retrieve;
        const settings = withoutUndefined({
          ...rest,
          question,
          thresholds: { ...thresholds, retrieve },
        });
        const source = this.#source(this.shelf, filter);
        return passes.ask(settings, source, await this.models.reranker(), pause, emit, true);
      },
      () => this.models.reranker(),
    );
  }

  async verify(
    request: { text: string } & Api.VerifyOptions,
    call: Call,
  ): Promise<Api.Verification> {
    const { text, passage, filter } = request;
    checkText("text", text);
    if (passage !== undefined) checkText("passage", passage, MAX_PASSAGE_CHARS);
    return this.#generate(call, async ({ passes }, pause) => {
      const verify = (source: Source) => passes.verify(text, source, pause);
      if (passage === undefined) return verify(this.#source(this.shelf, filter));
      const document = titled(describe({ name: "passage", hash: "" }, {}), "");
      if (passage.length <= LONGEST_WHOLE_PASSAGE) {
        const whole = async () => [
          { document: document.id, source: document.source, text: passage },
        ];
        return verify({ retrieve: whole, overview: whole });
      }
      const shelf = await Shelf.open(this.wasm, memoryStore(), this.models);
      try {
        await shelf.addBlocks(document, [{ kind: "paragraph", text: passage }], call, pause);
        return await verify(this.#source(shelf));
      } finally {
        shelf.free();
      }
    });
  }

  async search(
    request: { query: string } & Api.SearchOptions,
    call: Call,
  ): Promise<Api.SearchResult> {
    const { query, k = DEFAULT_PASSAGES, filter, keywordsOnly } = request;
    checkText("query", query, MAX_QUERY_CHARS);
    if (!Number.isInteger(k) || k < 1) throw invalid(`k is ${k}. Give a whole number from 1.`);
    const scope = toScope(filter);
    const passages = await this.pacer.urgently(call.signal, async () =>
      this.shelf.search(await this.shelf.restate(query, scope), k, scope, keywordsOnly),
    );
    return { passages: passages.map(toPublic) };
  }

  async status(): Promise<Api.Status> {
    const { backend, reason, threads, tier, isGeneratorLoaded } = this.models;
    const { store } = this.shelf;
    const documents = await this.shelf.documents();
    const library = {
      documents: documents.length,
      passages: documents.reduce((sum, { passages }) => sum + passages, 0),
      storage: store.kind,
      persisted: await store.isPersisted(),
    };
    const memoryBytes = this.wasm.memory.buffer.byteLength + this.models.kernelBytes;
    return {
      backend,
      reason,
      threads,
      model: { tier, loaded: isGeneratorLoaded },
      library,
      memoryBytes,
    };
  }

  #source(shelf: Shelf, filter?: Api.Filter): Source {
    const scope = toScope(filter);
    return {
      retrieve: (query, count) => shelf.search(query, count, scope),
      overview: (message, orAll, count) => shelf.overview(message, orAll, count, scope),
    };
  }

  #generate<T extends { stats: Api.Stats }>(
    { signal }: Call,
    work: (generator: Awaited<ReturnType<Models["generator"]>>, pause: Pause) => Promise<T>,
    loadMore = async (): Promise<unknown> => undefined,
  ): Promise<T> {
    return this.models.surviving(async () => {
      const generator = await unlessAborted(this.models.generator(), signal);
      await unlessAborted(loadMore(), signal);
      const [start, { backend }] = [performance.now(), this.models];
      const result = await this.pacer.urgently(signal, (pause) => work(generator, pause));
      const ms = Math.round(performance.now() - start);
      return { ...result, stats: { ...result.stats, backend, ms } };
    });
  }
}

/** A passage has other fields too, for the loop alone. */
function toPublic(passage: Api.Passage): Api.Passage {
  const { document, source, title, heading, clause, page, anchor, start, end } = passage;
  const place = { document, source, title, heading, clause, page, anchor, start, end };
  return withoutUndefined({ ...place, text: passage.text, score: passage.score }) as Api.Passage;
}

function checkText(name: string, text: unknown, limit = Infinity): void {
  if (typeof text !== "string") throw invalid(`The ${name} is missing or is not a string.`);
  if (!text.trim()) throw invalid(`The ${name} is empty. Give some text.`);
  if (text.length > limit) {
    const message = `The ${name} is longer than the limit of ${limit} characters. Shorten it.`;
    throw new SelfRagError("too_large", message);
  }
}

/** Rust would take an undefined option for a wrong one. */
function withoutUndefined(options: object): object {
  const entries = Object.entries(options).filter(([, value]) => value != null);
  const isNested = (value: unknown) => typeof value === "object" && !Array.isArray(value);
  return Object.fromEntries(
    entries.map(([key, it]) => [key, isNested(it) ? withoutUndefined(it) : it]),
  );
}

/** A load is shared, so one caller's abort leaves it running. */
function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    work.then(resolve, reject);
  });
}
