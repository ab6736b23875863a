import { raceSignal } from "race-signal";
import { aborted, asSelfRagError, closed } from "../error";
import type { Found, Lookup, Permit } from "../lookup";
import type { Inquiring, Reply, Request } from "../protocol";
import type { Engine } from "./engine";
import { createMethods, type Methods } from "./methods";
import type { Platform } from "./platform";

type Method = (argument: unknown, call: Inquiring) => Promise<unknown>;

interface Running {
  session: number;
  controller: AbortController;
  done: Promise<void>;
}

/** Gives the handler for a worker's messages. Each `SelfRag` that it serves is a session. */
export function serve(
  platform: Platform,
  post: (reply: Reply) => void,
): (request: Request) => void {
  const engines = new Map<number, Engine>();
  const running = new Map<number, Running>();
  const closing = new Set<number>();
  const lookups = new Map<number, (found: Permit) => void>();
  let lookupCount = 0;

  function lookUp(call: number, wanted: Lookup | Found, signal: AbortSignal): Promise<Permit> {
    const lookup = lookupCount++;
    const found = new Promise<Permit>((resolve) => lookups.set(lookup, resolve));
    post({ call, lookup, wanted });
    return raceSignal(found, signal).finally(() => lookups.delete(lookup));
  }

  async function answer(request: Extract<Request, { method: string }>, signal: AbortSignal) {
    const { call, session, method, argument } = request;
    try {
      if (closing.has(session)) throw closed();
      if (method === "close") {
        closing.add(session);
        const others = [...running.values()].filter((it) => it.session === session);
        for (const { controller } of others) controller.abort(closed());
        await Promise.all(others.map(({ done }) => done));
      }
      const run = createMethods(platform, engines, session)[method as keyof Methods] as Method;
      const result = await run(argument, {
        signal,
        notify: (notice) => post({ call, notice }),
        lookUp: (wanted) => lookUp(call, wanted, signal),
      });
      post({ call, result });
    } catch (error) {
      const { code, message } = asSelfRagError(signal.aborted ? signal.reason : error);
      post({ call, error: { code, message } });
    }
  }

  return (request) => {
    const { call } = request;
    if ("abort" in request) return running.get(call)?.controller.abort(aborted());
    if ("found" in request) return lookups.get(request.lookup)?.(request.found);
    const controller = new AbortController();
    const done = answer(request, controller.signal);
    running.set(call, { session: request.session, controller, done });
    void done.then(() => running.delete(call));
  };
}
