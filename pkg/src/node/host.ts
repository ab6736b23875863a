import { Worker } from "node:worker_threads";
import { messageOf } from "../error";
import type { Host } from "../host";
import { surroundings } from "./surroundings";

export const host: Host = {
  ...surroundings,
  spawn({ onReply, onCrash }) {
    // The parent's flags, such as --input-type, may be ones that a worker refuses.
    const worker = new Worker(new URL("./worker.js", import.meta.url), { execArgv: [] });
    worker.on("message", onReply);
    worker.on("error", (error) => onCrash(messageOf(error)));
    worker.on("exit", (status) => onCrash(`it exited with status ${status}`));
    return {
      post: (request, transfer) => worker.postMessage(request, transfer),
      setBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
      end: () => void worker.terminate(),
    };
  },
};
