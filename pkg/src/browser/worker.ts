import { buildGraphApart } from "../connection";
import type { Platform } from "../engine/platform";
import { serve } from "../engine/serve";
import { STARTED } from "../protocol";
import { downloads } from "./downloads";
import { foreignWorker, isForeign } from "./foreign";
import { compile } from "./modules";
import { openOpfs } from "./opfs";

// A timer would be held back by 4 ms, and far longer in a hidden tab.
const turns = new MessageChannel();
const waiting: (() => void)[] = [];
turns.port1.onmessage = () => waiting.shift()?.();

const platform: Platform = {
  fetch: (url, init) => fetch(url, init),
  compile,
  locate: async (model) => model,
  downloads,
  openStore: openOpfs,
  nextTurn: () =>
    new Promise((resume) => {
      waiting.push(resume);
      turns.port2.postMessage(undefined);
    }),
  buildGraphApart,
  cores: navigator.hardwareConcurrency,
  spawnHelper(job) {
    const helper = isForeign()
      ? foreignWorker("helper.js")
      : new Worker(new URL("./helper.js", import.meta.url), { type: "module" });
    helper.onerror = (event) => event.preventDefault();
    helper.postMessage(job);
  },
};

serve(platform, {
  post: (message) => self.postMessage(message),
  listen: (receive) => (self.onmessage = ({ data }) => receive(data)),
});
self.postMessage(STARTED);
// A panic inside a Rust future settles no promise, so the client must hear of it as an error.
self.onunhandledrejection = ({ reason }) => {
  if (reason instanceof WebAssembly.RuntimeError) self.reportError(reason);
};
