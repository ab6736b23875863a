import { readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";
import { messageOf } from "../error";
import type { Asset, Assets } from "../importers/ocr/protocol";

/** Run from its source, as the importers' tests run it, it uses the built files too. */
const DIST = new URL(import.meta.url.endsWith(".ts") ? "../../dist/" : "./", import.meta.url);

const FILES: Record<Asset, string> = {
  cmaps: "browser/cmaps.zip",
  tesseract: "browser/ocr/tesseract.wasm",
  english: "browser/ocr/english.bin",
  pdfium: "browser/ocr/pdfium.wasm",
};

export const assets: Assets = {
  load: (name) => readFile(new URL(FILES[name], DIST)),
  spawnOcr(onReply) {
    const worker = new Worker(new URL("ocr-worker.js", DIST), { execArgv: [] });
    worker.on("message", onReply);
    worker.on("error", (error) => onReply({ error: messageOf(error) }));
    return { post: (request) => worker.postMessage(request), end: () => void worker.terminate() };
  },
};
