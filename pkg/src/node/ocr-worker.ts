import { parentPort } from "node:worker_threads";
import { serveOcr } from "../importers/ocr/serve";

parentPort?.on(
  "message",
  serveOcr((reply) => parentPort?.postMessage(reply)),
);
