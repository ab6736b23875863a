import { parentPort } from "node:worker_threads";
import { buildGraphApart } from "../connection";
import { serve } from "../engine/serve";
import { platform } from "./platform";

serve(
  { ...platform, buildGraphApart },
  {
    post: (message) => parentPort?.postMessage(message),
    listen: (receive) => parentPort?.on("message", receive),
  },
);
