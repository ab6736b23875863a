/** Tesseract's engine, without the wrapper that fetches it from a CDN into a `blob:` worker. */
import { gunzipSync } from "fflate";
import startCore, { type Api, type Core } from "tesseract.js-core/tesseract-core-simd-lstm.js";
import { emscriptenOptions } from "./instantiate";

export interface Picture {
  /** PNG, JPEG or PGM. */
  file: Uint8Array;
  width: number;
  height: number;
  /** As EXIF numbers them. */
  orientation: number;
  /** Pixels to a point. */
  scale: number;
}

interface Corners {
  x0: number;
  y0: number;
  x1: number;
  y1: number;
}

export interface Word {
  text: string;
  /** From 0 to 100. */
  confidence: number;
  bbox: Corners;
}

export interface TextLine {
  words: Word[];
  baseline: Corners;
  rowAttributes: { rowHeight: number; descenders: number; ascenders: number };
}

export interface Settings {
  orientation: number;
  /** One threshold for the whole picture, or one for each part of it, as uneven light needs. */
  threshold: "global" | "local";
  /** Whether to look for columns and pictures, or take all for one block. */
  layout: "page" | "block";
}

const LSTM_ONLY = 1;
/** In radians. A smaller slant does no harm. */
const SLIGHTEST_SLANT = 0.002;

export class Tesseract {
  private constructor(
    private readonly core: Core,
    private readonly api: Api,
  ) {}

  static async start(wasm: Uint8Array<ArrayBuffer>, english: Uint8Array): Promise<Tesseract> {
    const core = await startCore(await emscriptenOptions(wasm));
    core.FS.writeFile("eng.traineddata", gunzipSync(english));
    const api = new core.TessBaseAPI();
    if (api.Init(null, "eng", LSTM_ONLY) !== 0) throw new Error("its English data is damaged");
    return new Tesseract(core, api);
  }

  /** The lines in reading order, where they lie once the picture is straight. */
  read({ file, scale }: Picture, { orientation, threshold, layout }: Settings): TextLine[] {
    const { api } = this;
    this.core.FS.writeFile("/input", file);
    api.SetVariable("user_defined_dpi", String(Math.max(Math.round(scale * 72), 70)));
    api.SetVariable("thresholding_method", threshold === "global" ? "0" : "2");
    api.SetVariable("tessedit_pageseg_mode", "3");
    if (api.SetImageFile(orientation, 0) !== 0) throw new Error("the picture is damaged");
    api.FindLines();
    const slant = api.GetGradient();
    const isSlanted = Math.abs(slant) > SLIGHTEST_SLANT;
    if (layout === "block") api.SetVariable("tessedit_pageseg_mode", "6");
    if (isSlanted || layout === "block")
      api.SetImageFile(orientation, isSlanted ? Math.atan(slant) : 0);
    api.Recognize(null);
    const { blocks } = JSON.parse(api.GetJSONText() || "{}") as {
      blocks?: { paragraphs: { lines: TextLine[] }[] }[];
    };
    return (blocks ?? []).flatMap((block) => block.paragraphs.flatMap(({ lines }) => lines));
  }
}
