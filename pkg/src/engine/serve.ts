import { raceSignal } from "race-signal";
import { aborted, asSelfRagError, closed } from "../error";
import {
  type ClientSide,
  type Inquiring,
  link,
  type Port,
  type Request,
  type WorkerSide,
} from "../protocol";
import type { Engine } from "./engine";
import { createMethods, type Methods } from "./methods";
import type { Platform } from "./platform";

type Method = (argument: unknown, call: Inquiring) => Promise<unknown>;

interface Running {
  session: number;
  controller: AbortController;
  done: Promise<unknown>;
}

/** Answers the calls that come by `port`. Each `SelfRag` that it serves is a session. */
export function serve(platform: Platform, port: Port): void {
  const engines = new Map<number, Engine>();
  const running = new Map<number, Running>();
  const closing = new Set<number>();
  const abort = (call: number) => running.get(call)?.controller.abort(aborted());
  const client = link<ClientSide, WorkerSide>({ run, abort }, port);

  async function run(request: Request): Promise<unknown> {
    const controller = new AbortController();
    const done = answer(request, controller.signal);
    running.set(request.call, { session: request.session, controller, done });
    try {
      return await done;
    } catch (error) {
      throw asSelfRagError(controller.signal.reason ?? error);
    } finally {
      running.delete(request.call);
    }
  }

  async function answer({ call, session, method, argument }: Request, signal: AbortSignal) {
    if (closing.has(session)) throw closed();
    if (method === "close") {
      closing.add(session);
      const others = [...running.values()].filter((it) => it.session === session);
      for (const { controller } of others) controller.abort(closed());
      await Promise.allSettled(others.map(({ done }) => done));
    }
    const called = createMethods(platform, engines, session)[method as keyof Methods] as Method;
    return called(argument, {
      signal,
      notify: (notice) => void client.notify.asEvent(call, notice),
      lookUp: (wanted) => raceSignal(client.lookUp(call, wanted), signal),
    });
  }
}
