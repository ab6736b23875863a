import { closed } from "../client/connection";
import { aborted, asSelfRagError } from "../error";
import type { Call, Reply, Request } from "../protocol";
import { createMethods, type Methods } from "./methods";
import type { Platform } from "./platform";

type Method = (argument: unknown, call: Call) => Promise<unknown>;

/** Gives the handler for a worker's messages. */
export function serve(
  platform: Platform,
  post: (reply: Reply) => void,
): (request: Request) => void {
  const methods = createMethods(platform);
  const running = new Map<number, { controller: AbortController; done: Promise<void> }>();
  let isClosing = false;

  async function answer(call: number, method: string, argument: unknown, signal: AbortSignal) {
    try {
      if (isClosing) throw closed();
      if (method === "close") {
        isClosing = true;
        const others = [...running.values()];
        for (const { controller } of others) controller.abort(closed());
        await Promise.all(others.map(({ done }) => done));
      }
      const run = methods[method as keyof Methods] as Method;
      const result = await run(argument, { signal, notify: (notice) => post({ call, notice }) });
      post({ call, result });
    } catch (error) {
      const { code, message } = asSelfRagError(signal.aborted ? signal.reason : error);
      post({ call, error: { code, message } });
    }
  }

  return (request) => {
    if ("abort" in request) return running.get(request.call)?.controller.abort(aborted());
    const { call, method, argument } = request;
    const controller = new AbortController();
    const done = answer(call, method, argument, controller.signal);
    running.set(call, { controller, done });
    void done.then(() => running.delete(call));
  };
}
