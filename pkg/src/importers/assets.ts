import { assets } from "#assets";
import { messageOf, SelfRagError } from "../error";
import type { Asset } from "./ocr/protocol";

const PURPOSES: Record<Asset, string> = {
  cmaps: "the character maps that its fonts need",
  tesseract: "OCR",
  english: "OCR",
  pdfium: "OCR",
};

/** One of the package's own files that few documents need. */
export function loadAsset(name: Asset): Promise<Uint8Array<ArrayBuffer>> {
  return assets.load(name).catch((cause: unknown) => {
    throw notLoaded(PURPOSES[name], messageOf(cause));
  });
}

export function notLoaded(what: string, reason: string): SelfRagError {
  const message = `${what} did not load (${reason}). Check the connection and try again.`;
  return new SelfRagError("importer_unavailable", message);
}
