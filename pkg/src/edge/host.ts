/** Runs the worker's side in the caller's own thread. */
import { surroundings, platform } from "#edge";
import { Refusal } from "../engine/http";
import type { Platform } from "../engine/platform";
import { serve } from "../engine/serve";
import type { Host } from "../host";

export const host: Host = {
  ...surroundings,
  spawn() {
    let hasEnded = false;
    const alone: Platform = {
      ...platform,
      // Helpers end only with the thread that started them, and this one goes on.
      spawnHelper: undefined,
      // With no thread to end, this is what stops a model that is still loading.
      fetch: (url, init) =>
        hasEnded ? Promise.reject(new Refusal("selfrag is closed")) : platform.fetch(url, init),
    };
    let toWorker: (message: unknown) => void;
    return {
      post: (message) => toWorker(message),
      listen: (toClient) => serve(alone, { post: toClient, listen: (it) => (toWorker = it) }),
      setBusy: () => undefined,
      end: () => void (hasEnded = true),
    };
  },
};
