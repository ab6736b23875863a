import { assets } from "#assets";
import { NotLoaded } from "./faults";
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
    throw new NotLoaded(PURPOSES[name], cause);
  });
}
