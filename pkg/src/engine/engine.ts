import { unlessAborted } from "../abort";
import type { Call, Inquiring } from "../protocol";
import type * as Api from "../types";
import { checkSearch, checkText, MAX_PASSAGE_CHARS, MAX_QUESTION_CHARS } from "./checks";
import type { Addition } from "./library/changes";
import { rankForeign, type Ranking } from "./library/foreign";
import { readInput } from "./library/input";
import { type LibraryPlace, openStore } from "./library/open";
import { describe, type Scope, titled, toPublic, toScope } from "./library/records";
import { Shelf } from "./library/shelf";
import { memoryStore } from "./library/store";
import { type Guard, retrieverOver } from "./lookup";
import { Models, type ModelSettings } from "./models/models";
import { Pacer, type Pause } from "./pace";
import type { Platform } from "./platform";
import { loadWasm, type Wasm } from "./wasm";

/** A longer `passage` is cut up and searched, as a document would be. */
const LONGEST_WHOLE_PASSAGE = 2000;
/** So many passages of the other sources show whether they use a question's abbreviations. */
const SAMPLED_PASSAGES = 10;
const UNFINISHED =
  "I could not find the answer yet: the documents are still being indexed. Ask again when that is done.";

export interface Settings extends ModelSettings {
  library: LibraryPlace;
}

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
    return { document, passages, texts, vectors };
  }

  ask(
    request: { question: string } & Api.AskOptions & Scoped,
    call: Inquiring,
  ): Promise<Api.Answer> {
    const { filter, guard, threshold, ...rest } = request;
    checkText("question", rest.question, MAX_QUESTION_CHARS);
    const scope = scopeOf(filter, guard);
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
      return this.#timed(call, guard, async (pause) => {
        // The GPU failed in mid-answer, and the CPU starts afresh.
        if (draft) emit({ type: "retract", text: draft });
        const question = await this.#restate(
          rest.question,
          scope,
          rest.mode === "never" ? undefined : guard,
          call,
        );
        // A first question is its own query, so it is embedded while the gate decides.
        if (!rest.history?.length) void this.shelf.embedding.query(question.trim());
        const retrieve = threshold ?? thresholds.retrieve;
        const settings = withoutUndefined({
          ...rest,
          question,
          thresholds: { ...thresholds, retrieve },
          second,
        });
        const retriever = this.#retriever(request, call, question);
        const answer: Api.Answer = await passes.ask(
          settings,
          retriever,
          reranker,
          pause,
          emit,
          true,
        );
        const isSilent = answer.outcome === "not_found" && !answer.reason;
        const isEarly = isSilent && (await this.shelf.countWaiting(scope)) > 0;
        return isEarly ? { ...answer, reason: "indexing" as const, text: UNFINISHED } : answer;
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
      return this.#timed(call, request.guard, async (pause) => {
        const against = (lookUp: Parameters<typeof retrieverOver>[0]) =>
          passes.verify(text, retrieverOver(lookUp), reranker, pause);
        if (passage === undefined)
          return passes.verify(text, this.#retriever(request, call), reranker, pause);
        const document = titled(describe({ name: "passage", hash: "" }, {}), "");
        if (passage.length <= LONGEST_WHOLE_PASSAGE) {
          const whole = { document: document.id, source: document.source, text: passage };
          return against(async () => [whole]);
        }
        const { platform, wasm, models, pacer } = this;
        const shelf = await Shelf.open({ platform, wasm, models, pacer }, memoryStore());
        try {
          await shelf.hold(document, passage, pause);
          return await against((lookup) => shelf.lookUp(lookup, toScope(), call.signal));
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
    const scope = scopeOf(filter, guard);
    const passages = await this.#urgently(call, guard, async () => {
      const text = await this.#restate(query, scope, guard, call);
      const lookup = { kind: "search" as const, text, count, keywordsOnly };
      return guard ? call.lookUp(lookup) : this.shelf.lookUp(lookup, scope, call.signal);
    });
    return { passages: passages.map(toPublic) };
  }

  rank(ranking: Ranking, call: Call): Promise<Api.Passage[]> {
    return this.pacer.urgently(call.signal, (pause) => {
      const query = (text: string) => this.shelf.embedding.query(text);
      const passage = (text: string) => this.shelf.embedding.passage(text, pause);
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

  #restate(text: string, scope: Scope, guard: Guard | undefined, call: Inquiring) {
    const sample = () => call.lookUp({ kind: "search", text, count: SAMPLED_PASSAGES });
    return this.shelf.restate(text, scope, guard?.hasSources ? sample : undefined);
  }

  #retriever({ filter, guard }: Scoped, call: Inquiring, message?: string) {
    if (guard) return retrieverOver((it) => call.lookUp({ ...it, message }), guard.hasFallback);
    const scope = toScope(filter);
    return retrieverOver((it) => this.shelf.lookUp({ ...it, message }, scope, call.signal));
  }

  /** The models cache by caller. Queries' vectors are shared, so under a guard they do not stay. */
  async #urgently<T>(call: Call, guard: Guard | undefined, work: (pause: Pause) => Promise<T>) {
    const asCaller = (pause: Pause) => work(Object.assign(pause, { whose: guard?.caller }));
    try {
      return await this.pacer.urgently(call.signal, asCaller);
    } finally {
      if (guard) this.shelf.embedding.forgetQueries();
    }
  }

  async #timed<T extends { stats: Api.Stats }>(
    call: Call,
    guard: Guard | undefined,
    work: (pause: Pause) => Promise<T>,
  ): Promise<T> {
    const [start, { backend }] = [performance.now(), this.models];
    const result = await this.#urgently(call, guard, work);
    const ms = Math.round(performance.now() - start);
    return { ...result, stats: { ...result.stats, backend, ms } };
  }
}

function scopeOf(filter?: Api.Filter, guard?: Guard): Scope {
  return toScope(guard ? { ...filter, domain: guard.domains } : filter, guard?.barred);
}

/** Rust would take an undefined option for a wrong one. */
function withoutUndefined(options: object): object {
  const entries = Object.entries(options).filter(([, value]) => value != null);
  const isNested = (value: unknown) => typeof value === "object" && !Array.isArray(value);
  return Object.fromEntries(
    entries.map(([key, it]) => [key, isNested(it) ? withoutUndefined(it) : it]),
  );
}
