import type { Span } from "../pdf/geometry";

export type Asset = "cmaps" | "tesseract" | "english" | "pdfium";

/** What the importers need of a browser, Node or an edge runtime. */
export interface Assets {
  load(name: Asset): Promise<Uint8Array<ArrayBuffer>>;
  /** Starts the thread that runs `ocr/serve.ts`. workerd has none. */
  spawnOcr?(onReply: (reply: Reply) => void): { post(request: Request): void; end(): void };
}

export interface Setup {
  tesseract: Uint8Array<ArrayBuffer>;
  english: Uint8Array<ArrayBuffer>;
  pdf?: { bytes: Uint8Array; pdfium: Uint8Array<ArrayBuffer> };
}

export type Job =
  /** `withText` is false where the page's typed text is known, and only the rest is wanted. */
  | { page: number; withText: boolean }
  /** A PNG or JPEG file, with its EXIF orientation. */
  | { picture: Uint8Array; orientation: number; width: number; height: number };

/** In points, as a typed page is. */
export interface Recognised {
  spans: Span[];
  height: number;
  /** Why some or all of its text is missing. */
  fault?: string;
}

export type Request = { setup: Setup } | { job: Job };
export type Reply = { result?: Recognised } | { error: string };
