import { raceSignal } from "race-signal";
import type { Spot } from "../lookup";
import type { Call, Inquiring } from "../protocol";
import type * as Api from "../types";
import { checkSearch, checkText, MAX_PASSAGE_CHARS, MAX_QUESTION_CHARS } from "./checks";
import type { Addition } from "./library/changes";
import { readInput } from "./library/input";
import { type LibraryPlace, openStore } from "./library/open";
import { describe, titled, toPublic, toScope } from "./library/records";
import { Shelf } from "./library/shelf";
import { memoryStore } from "./library/store";
import { Models, type ModelSettings } from "./models/models";
import { Pacer, type Pause } from "./pace";
import type { Platform } from "./platform";
import { onlyText, type Scoped, sourcesOf } from "./sources";
import { loadWasm, type Wasm } from "./wasm";

/** A longer `passage` is cut up and searched, as a document would be. */
const LONGEST_WHOLE_PASSAGE = 2000;
/** How many passages on each side are a passage's surroundings. */
const REACH = 2;

export interface Settings extends ModelSettings {
  library: LibraryPlace;
}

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
    const pacer = lender?.pacer ?? new Pacer(platform);
    const shelf = await Shelf.open({ platform, wasm, models, pacer }, store);
    if (settings.preload !== "none") {
      if (settings.preload) await models.generator().then(() => models.reranker());
      await models.embedder();
      shelf.embedding.isInUse = true;
    }
    await shelf.resume(call);
    return new Engine(platform, wasm, pacer, models, shelf);
  }

  /** A document's passages and vectors, to be kept elsewhere. Nothing, if its hash is `held`. */
  async prepare({ input, held, ...options }: Addition & { held?: string }, call: Call) {
    const file = await readInput(this.platform, input, call.signal);
    if (file.hash === held) return undefined;
    const { document, blocks } = await this.shelf.changes.read(file, describe(file, options), call);
    const passages: Api.Passage[] = this.wasm.cut(document, blocks);
    const texts = passages.map((it) => this.wasm.captioned(it));
    const pause = this.pacer.patiently(call.signal);
    const vectors = await this.shelf.embedding.passages(texts, pause, (done) =>
      call.notify({ stage: "embed", name: file.name, done, total: texts.length }),
    );
    return { document, blocks, passages, texts, vectors };
  }

  ask(
    request: { question: string } & Api.AskOptions & Scoped,
    call: Inquiring,
  ): Promise<Api.Answer> {
    const { filter, guard, ...settings } = request;
    checkText("question", settings.question, MAX_QUESTION_CHARS);
    // A bad filter is refused before any model is loaded.
    toScope(filter);
    const scoped = { filter, guard };
    let draft = "";
    const emit = (event: Api.RunEvent) => {
      if (event.type === "draft" || event.type === "retract") {
        draft = event.type === "draft" ? event.text : "";
      }
      call.notify(event);
    };
    return this.models.surviving(async () => {
      const generator = await raceSignal(this.models.generator(), call.signal);
      const reranker = await raceSignal(this.models.reranker(), call.signal);
      return this.#timed(call, scoped, (pause): Promise<Api.Answer> => {
        // The GPU failed in mid-answer, and the CPU starts afresh.
        if (draft) emit({ type: "retract", text: draft });
        // A first question is mostly its own query, so it is embedded while the gate decides.
        if (!settings.history?.length) void this.shelf.embedding.query(settings.question.trim());
        const [options, { library }] = [withoutUndefined(settings), this.shelf];
        const sources = sourcesOf(this.shelf, scoped, call, pause);
        return generator.ask(options, library, sources, reranker, pause, emit, true);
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
      const generator = await raceSignal(this.models.generator(), call.signal);
      const reranker = await raceSignal(this.models.reranker(), call.signal);
      return this.#timed(call, request, async (pause) => {
        const against = (shelf: Shelf, sources: Parameters<typeof generator.verify>[2]) =>
          generator.verify(text, shelf.library, sources, reranker, pause);
        if (passage === undefined) {
          return against(this.shelf, sourcesOf(this.shelf, request, call, pause));
        }
        const identity = request.guard?.identity;
        const document = titled(describe({ name: "passage", hash: "" }, {}), "");
        if (passage.length <= LONGEST_WHOLE_PASSAGE) {
          const whole = { document: document.id, source: document.source, text: passage };
          return against(this.shelf, Object.assign(onlyText(whole), { identity }));
        }
        const { platform, wasm, models, pacer } = this;
        const shelf = await Shelf.open({ platform, wasm, models, pacer }, memoryStore());
        try {
          await shelf.hold(document, passage, pause);
          const sources = Object.assign(sourcesOf(shelf, {}, call, pause), { identity });
          const verification: Api.Verification = await against(shelf, sources);
          // The caller's own text is from no source.
          for (const cited of verification.sentences.flatMap((it) => it.citations)) {
            delete cited.origin;
          }
          return verification;
        } finally {
          shelf.library.free();
        }
      });
    });
  }

  async search(
    { query, k, keywordsOnly, ...scoped }: { query: string } & Api.SearchOptions & Scoped,
    call: Inquiring,
  ): Promise<Api.SearchResult> {
    const count = checkSearch(query, k);
    const passages: Api.Passage[] = await this.#urgently(call, scoped, (pause) => {
      const sources = sourcesOf(this.shelf, scoped, call, pause);
      return this.wasm.search(this.shelf.library, sources, query, count, !keywordsOnly);
    });
    return { passages: passages.map(toPublic) };
  }

  async surroundings({ place, guard }: { place: Spot } & Scoped, call: Inquiring) {
    const sources = sourcesOf(this.shelf, { guard }, call, () => undefined);
    const found: Api.Passage[] = await this.wasm.surroundings(
      this.shelf.library,
      sources,
      place,
      REACH,
    );
    return found.map(toPublic);
  }

  async status(): Promise<Api.Status> {
    const { backend, reason, threads, tier, hash, versions } = this.models;
    const { store } = this.shelf;
    const documents = await this.shelf.documents();
    const library = {
      documents: documents.length,
      passages: documents.reduce((sum, { passages }) => sum + passages, 0),
      waiting: await this.shelf.countWaiting(toScope()),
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

  /** Queries' vectors are shared among callers, so under a guard they do not stay. */
  async #urgently<T>(call: Call, { guard }: Scoped, work: (pause: Pause) => Promise<T>) {
    try {
      return await this.pacer.urgently(call.signal, work);
    } finally {
      if (guard) this.shelf.embedding.forgetQueries();
      this.shelf.keepWhatWasEmbedded();
    }
  }

  async #timed<T extends { stats: Api.Stats }>(
    call: Call,
    scoped: Scoped,
    work: (pause: Pause) => Promise<T>,
  ): Promise<T> {
    const [start, { backend }] = [performance.now(), this.models];
    const result = await this.#urgently(call, scoped, work);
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
