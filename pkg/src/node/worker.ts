import { parentPort } from "node:worker_threads";
import { buildGraphApart } from "../connection";
import { serve } from "../engine/serve";
import { platform } from "./platform";

parentPort?.on(
  "message",
  serve({ ...platform, buildGraphApart }, (reply) => parentPort?.postMessage(reply)),
);
