import type { Call } from "../protocol";
import { Engine, type Settings } from "./engine";
import type { Bytes, Platform } from "./platform";
import { loadWasm } from "./wasm";

export type Methods = ReturnType<typeof createMethods>;

type Argument<Name extends "add" | "ask" | "search" | "verify"> = Parameters<Engine[Name]>[0];

/** What a client can call. `open` comes first, except in a worker that only builds a graph. */
export function createMethods(platform: Platform) {
  let engine: Engine;
  return {
    async open(settings: Settings, call: Call) {
      engine = await Engine.open(platform, settings, call);
    },
    add: (addition: Argument<"add">, call: Call) => engine.add(addition, call),
    ask: (request: Argument<"ask">, call: Call) => engine.ask(request, call),
    search: (request: Argument<"search">, call: Call) => engine.search(request, call),
    verify: (request: Argument<"verify">, call: Call) => engine.verify(request, call),
    documents: () => engine.shelf.documents(),
    remove: (id: string) => engine.shelf.remove(String(id)),
    export: () => engine.shelf.export(),
    status: () => engine.status(),
    close: () => engine.shelf.close(),
    buildGraph: async (job: Bytes) => (await loadWasm(platform)).buildGraph(job),
  };
}
