import type { ServerContext } from "@modelcontextprotocol/server";
import type { RunEvent } from "../types";

const EVERY_MS = 1000;

/**
 * Tells a client that asked for it what a call is doing, at each change and each second, since
 * clients give up on a call that is silent. How much is left is not known, so it only counts.
 */
export async function reporting<T>(
  { mcpReq }: ServerContext,
  waitingFor: () => string | undefined,
  work: (report: (message?: string) => void) => Promise<T>,
): Promise<T> {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return work(() => undefined);
  let [progress, doing] = [0, "Waiting"];
  function send(): void {
    const params = { progressToken, progress: ++progress, message: waitingFor() ?? doing };
    // A client that has left cancels the call by its signal.
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => undefined);
  }
  function report(message = doing): void {
    if (message === doing) return;
    doing = message;
    send();
  }
  const timer = setInterval(send, EVERY_MS);
  send();
  return work(report).finally(() => clearInterval(timer));
}

/** A draft may yet be taken back, so its words are not told. */
export function describeEvent(event: RunEvent): string | undefined {
  if (event.type === "draft") return "Writing";
  if (event.type !== "step") return undefined;
  if (event.step === "compute") return `Computing over ${event.source}`;
  return event.step === "critique" ? `Reading ${event.source}` : undefined;
}
