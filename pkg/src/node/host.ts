import { Worker } from "node:worker_threads";
import { messageOf } from "../error";
import type { Host } from "../host";
import { surroundings } from "./surroundings";

export const host: Host = {
  ...surroundings,
  spawn(onCrash) {
    // The parent's flags, such as --input-type, may be ones that a worker refuses.
    const worker = new Worker(new URL("./worker.js", import.meta.url), { execArgv: [] });
    worker.on("error", (error) => onCrash(messageOf(error)));
    worker.on("exit", (status) => onCrash(`it exited with status ${status}`));
    return {
      post: (message, transfer) => worker.postMessage(message, transfer),
      listen: (receive) => worker.on("message", receive),
      setBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
      end: () => void worker.terminate(),
    };
  },
};
