import { raceSignal } from "race-signal";
import { closed } from "../error";
import type { Call, Inquiring } from "../protocol";
import { Engine, type Settings } from "./engine";
import type { Addition } from "./library/changes";
import { type ArchivePlace, openArchive } from "./library/open";
import { withPickedFiles } from "./models/picked";
import type { Bytes, Platform } from "./platform";
import { loadWasm } from "./wasm";

export type Methods = ReturnType<typeof createMethods>;

type Argument<Name extends "prepare" | "ask" | "search" | "verify" | "surroundings"> = Parameters<
  Engine[Name]
>[0];

interface Opening extends Settings {
  /** The session whose models this one shares. */
  lender?: number;
  /** A packed folder's files, by name. */
  picked?: Map<string, Blob>;
}

/** What a client can call. `open` comes first, except to build a graph or erase a library. */
export function createMethods(platform: Platform, engines: Map<number, Engine>, session: number) {
  function engine(of = session): Engine {
    const found = engines.get(of);
    if (!found) throw closed();
    return found;
  }
  return {
    async open({ lender, picked, ...settings }: Opening, call: Call) {
      const from = picked ? withPickedFiles(platform, picked) : platform;
      const beside = lender === undefined ? undefined : engine(lender);
      const opened = await Engine.open(from, settings, call, beside);
      if (call.signal.aborted) await opened.shelf.close();
      else engines.set(session, opened);
      call.signal.throwIfAborted();
    },
    add: (addition: Addition, call: Call) => engine().shelf.add(addition, call),
    ask: (request: Argument<"ask">, call: Inquiring) => engine().ask(request, call),
    search: (request: Argument<"search">, call: Inquiring) => engine().search(request, call),
    verify: (request: Argument<"verify">, call: Inquiring) => engine().verify(request, call),
    prepare: (addition: Argument<"prepare">, call: Call) => engine().prepare(addition, call),
    surroundings: (request: Argument<"surroundings">, call: Inquiring) =>
      engine().surroundings(request, call),
    embed: (query: string) => engine().shelf.embedding.query(query),
    domains: () => engine().shelf.domains(),
    /** With `isGenerating`, it waits for the generator, so that its hash is known. */
    async model(isGenerating: boolean, call: Call) {
      const { models } = engine();
      if (isGenerating) await raceSignal(models.generator(), call.signal);
      return { tier: models.tier, hash: models.hash, embedder: models.embedderId };
    },
    documents: () => engine().shelf.documents(),
    remove: (id: string) => engine().shelf.remove(String(id)),
    import: async (file: ArchivePlace, call: Call) =>
      engine().shelf.import(await openArchive(platform, file, call.signal)),
    erase: async (name: string) => (await platform.openStore(name)).erase(),
    finishIndexing: (_: undefined, call: Call) => engine().shelf.backlog.finish(call),
    export: (_: undefined, call: Call) => engine().shelf.export(call),
    status: () => engine().status(),
    async close() {
      const { shelf } = engine();
      engines.delete(session);
      await shelf.close();
    },
    buildGraph: async (job: Bytes) => (await loadWasm(platform)).buildGraph(job),
  };
}
