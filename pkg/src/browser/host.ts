import { SCRIPT_MS } from "../engine/retries";
import { invalid, SelfRagError } from "../error";
import type { Host } from "../host";
import { STARTED } from "../protocol";
import { foreignWorker, isForeign } from "./foreign";
import { compile } from "./modules";

let hasAskedToPersist = false;

function resolve(location: string | URL): string {
  try {
    return new URL(location, globalThis.document?.baseURI ?? self.location.href).href;
  } catch {
    throw invalid(`${location} is not a URL.`);
  }
}

export const host: Host = {
  spawn(onCrash) {
    if (!globalThis.isSecureContext) {
      const message = "selfrag needs a secure page. Serve it over https, or from localhost.";
      throw new SelfRagError("backend_unavailable", message);
    }
    const worker = isForeign()
      ? foreignWorker("worker.js")
      : new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    const stalled = setTimeout(() => onCrash("its script did not arrive"), SCRIPT_MS);
    worker.onerror = (event) =>
      onCrash(
        event.message ?? "its script did not load (the connection failed, or a CSP forbids it)",
      );
    return {
      post: (message, transfer) => worker.postMessage(message, transfer),
      listen(receive) {
        worker.onmessage = ({ data }) => (data === STARTED ? clearTimeout(stalled) : receive(data));
      },
      setBusy: () => undefined,
      end() {
        clearTimeout(stalled);
        worker.terminate();
      },
    };
  },
  runtime: "browser",
  compileCedar: () => compile("cedar"),
  resolve,
  locateTier: (tier) => resolve(`models/${tier}/`),
  nameLibrary: (name) => name,
  persist() {
    // Firefox asks the user, who may never answer.
    if (!hasAskedToPersist) navigator.storage?.persist?.().catch(() => undefined);
    hasAskedToPersist = true;
  },
};
