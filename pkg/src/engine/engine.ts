import { unlessAborted } from "../abort";
import type { Call, Inquiring } from "../protocol";
import type * as Api from "../types";
import { checkSearch, checkText, MAX_PASSAGE_CHARS, MAX_QUESTION_CHARS } from "./checks";
import { rankForeign, type Ranking } from "./library/foreign";
import { type Input, readInput } from "./library/input";
import { type LibraryPlace, openStore } from "./library/open";
import { describe, titled, toPublic, toScope } from "./library/records";
import { Shelf } from "./library/shelf";
import { memoryStore } from "./library/store";
import { type Guard, retrieverOver } from "./lookup";
import { Models, type ModelSettings } from "./models/models";
import { Pacer, type Pause } from "./pace";
import type { Platform } from "./platform";
import { loadWasm, type Wasm } from "./wasm";

/** A longer `passage` is cut up and searched, as a document would be. */
const LONGEST_WHOLE_PASSAGE = 2000;

export interface Settings extends ModelSettings {
  library: LibraryPlace;
}

type Addition = { input: Input; labels?: string[] } & Api.AddOptions;
type Scoped = { filter?: Api.Filter; guard?: Guard };

/** What one `SelfRag` does, on its worker's side. */
export class Engine {
  private constructor(
    private readonly platform: Platform,
    private readonly wasm: Wasm,
    private readonly pacer: Pacer,
    readonly models: Models,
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

  async add({ input, ...options }: Addition, call: Call) {
    const file = await readInput(this.platform, input, call.signal);
    return this.shelf.add(file, options, call, this.pacer.patiently(call.signal));
  }

  /** A document's passages and vectors, to be kept elsewhere. Nothing, if its hash is `held`. */
  async prepare({ input, held, ...options }: Addition & { held?: string }, call: Call) {
    const file = await readInput(this.platform, input, call.signal);
    if (file.hash === held) return undefined;
    const { document, blocks } = await this.shelf.read(file, describe(file, options), call);
    const passages: Api.Passage[] = this.wasm.cut(document, blocks);
    const texts = passages.map((it) => this.wasm.captioned(it));
    const pause = this.pacer.patiently(call.signal);
    const vectors = await this.shelf.embedAll(texts, file.name, call, pause);
    return { document, passages, texts, vectors };
  }

  ask(
    request: { question: string } & Api.AskOptions & Scoped,
    call: Inquiring,
  ): Promise<Api.Answer> {
    const { filter, guard, threshold, ...rest } = request;
    checkText("question", rest.question, MAX_QUESTION_CHARS);
    const scope = toScope(guard ? { ...filter, domain: guard.domains } : filter, guard?.barred);
    let draft = "";
    const emit = (event: Api.RunEvent) => {
      if (event.type === "draft" || event.type === "retract") {
        draft = event.type === "draft" ? event.text : "";
      }
      call.notify(event);
    };
    return this.models.surviving(async () => {
      const { passes, thresholds, second } = await unlessAborted(
        this.models.generator(),
        call.signal,
      );
      const reranker = await unlessAborted(this.models.reranker(), call.signal);
      return this.#timed(call, async (pause) => {
        // The GPU failed in mid-answer, and the CPU starts afresh.
        if (draft) emit({ type: "retract", text: draft });
        const question = await this.shelf.restate(rest.question, scope);
        // A first question is its own query, so it is embedded while the gate decides.
        if (!rest.history?.length) void this.shelf.embedQuery(question.trim());
        const retrieve = threshold ?? thresholds.retrieve;
        const settings = withoutUndefined({
          ...rest,
          question,
          thresholds: { ...thresholds, retrieve },
          second,
        });
        return passes.ask(settings, this.#retriever(request, call), reranker, pause, emit, true);
      });
    });
  }

  verify(
    request: { text: string } & Api.VerifyOptions & Scoped,
    call: Inquiring,
  ): Promise<Api.Verification> {
    const { text, passage } = request;
    checkText("text", text);
    if (passage !== undefined) checkText("passage", passage, MAX_PASSAGE_CHARS);
    return this.models.surviving(async () => {
      const { passes } = await unlessAborted(this.models.generator(), call.signal);
      const reranker = await unlessAborted(this.models.reranker(), call.signal);
      return this.#timed(call, async (pause) => {
        const against = (lookUp: Parameters<typeof retrieverOver>[0]) =>
          passes.verify(text, retrieverOver(lookUp), reranker, pause);
        if (passage === undefined)
          return passes.verify(text, this.#retriever(request, call), reranker, pause);
        const document = titled(describe({ name: "passage", hash: "" }, {}), "");
        if (passage.length <= LONGEST_WHOLE_PASSAGE) {
          const whole = { document: document.id, source: document.source, text: passage };
          return against(async () => [whole]);
        }
        const shelf = await Shelf.open(this.wasm, memoryStore(), this.models);
        try {
          await shelf.addBlocks(document, [{ kind: "paragraph", text: passage }], call, pause);
          return await against((lookup) => shelf.lookUp(lookup, toScope()));
        } finally {
          shelf.free();
        }
      });
    });
  }

  async search(
    { query, k, filter, guard, keywordsOnly }: { query: string } & Api.SearchOptions & Scoped,
    call: Inquiring,
  ): Promise<Api.SearchResult> {
    const count = checkSearch(query, k);
    const scope = toScope(guard ? { ...filter, domain: guard.domains } : filter, guard?.barred);
    const passages = await this.pacer.urgently(call.signal, async () => {
      const text = await this.shelf.restate(query, scope);
      const lookup = { kind: "search" as const, text, count, keywordsOnly };
      return guard ? call.lookUp(lookup) : this.shelf.lookUp(lookup, scope);
    });
    return { passages: passages.map(toPublic) };
  }

  rank(ranking: Ranking, call: Call): Promise<Api.Passage[]> {
    return this.pacer.urgently(call.signal, (pause) => {
      const query = (text: string) => this.shelf.embedQuery(text);
      const passage = (text: string) => this.shelf.embed(text, pause);
      return rankForeign(this.wasm, { query, passage }, ranking);
    });
  }

  async status(): Promise<Api.Status> {
    const { backend, reason, threads, tier, hash, versions } = this.models;
    const { store } = this.shelf;
    const documents = await this.shelf.documents();
    const library = {
      documents: documents.length,
      passages: documents.reduce((sum, { passages }) => sum + passages, 0),
      storage: store.kind,
      persisted: await store.isPersisted(),
    };
    return {
      backend,
      reason,
      threads,
      model: { tier, loaded: hash !== "", hash, ...(await versions.status()) },
      library,
      cache: this.models.cacheUse,
      memoryBytes: this.wasm.memory.buffer.byteLength + this.models.kernelBytes,
    };
  }

  #retriever({ filter, guard }: Scoped, call: Inquiring) {
    if (guard) return retrieverOver(call.lookUp, guard.hasFallback);
    const scope = toScope(filter);
    return retrieverOver((lookup) => this.shelf.lookUp(lookup, scope));
  }

  async #timed<T extends { stats: Api.Stats }>(
    { signal }: Call,
    work: (pause: Pause) => Promise<T>,
  ): Promise<T> {
    const [start, { backend }] = [performance.now(), this.models];
    const result = await this.pacer.urgently(signal, work);
    const ms = Math.round(performance.now() - start);
    return { ...result, stats: { ...result.stats, backend, ms } };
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
