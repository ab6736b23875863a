import { parentPort } from "node:worker_threads";
import { serve } from "../engine/serve";
import { platform } from "./platform";

parentPort?.on(
  "message",
  serve(platform, (reply) => parentPort?.postMessage(reply)),
);
