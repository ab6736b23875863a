import type { Asset, Assets } from "../importers/ocr/protocol";
import { foreignWorker, isForeign } from "./foreign";

/** Each URL is spelled out, since that is how a site's bundler finds the files to copy. */
const FILES: Record<Asset, URL> = {
  cmaps: new URL("./cmaps.zip", import.meta.url),
  tesseract: new URL("./ocr/tesseract.wasm", import.meta.url),
  english: new URL("./ocr/english.bin", import.meta.url),
  pdfium: new URL("./ocr/pdfium.wasm", import.meta.url),
};

export const assets: Assets = {
  async load(name) {
    const response = await fetch(FILES[name]);
    if (!response.ok) throw new Error(`the server answered ${response.status} for ${FILES[name]}`);
    return new Uint8Array(await response.arrayBuffer());
  },
  spawnOcr(onReply) {
    const worker = isForeign()
      ? foreignWorker("ocr/worker.js")
      : new Worker(new URL("./ocr/worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => onReply(data);
    worker.onerror = (event) => {
      event.preventDefault();
      onReply({ error: event.message ?? "its script did not load" });
    };
    return { post: (request) => worker.postMessage(request), end: () => worker.terminate() };
  },
};
