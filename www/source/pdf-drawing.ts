/** A worker that draws the pages of one PDF. PDFium decodes every kind of scan, and places each letter. */
import { init, type WrappedPdfiumModule } from "@embedpdf/pdfium";
import { findQuote } from "./find-quote";

export interface Order {
  file: Blob;
  page: number;
  /** Across. */
  pixels: number;
  quote?: string;
  /** The text that precedes the quote on its page. */
  before?: string;
}

/** In pixels. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Drawing {
  page: number;
  pages: number;
  image: ImageData;
  marks: Box[];
}

/** Phones refuse a larger canvas. */
const MAX_PIXELS = 16_000_000;
const WHITE = 0xffffffff;
/** With notes and filled fields, and red before blue. */
const FLAGS = 0x01 | 0x10;

let opening: Promise<Pdf> | undefined;

onmessage = async ({ data: order }: MessageEvent<Order>) => {
  try {
    const drawing = (await (opening ??= Pdf.open(order.file))).draw(order);
    postMessage(drawing, { transfer: [drawing.image.data.buffer] });
  } catch (error) {
    postMessage((error as Error).message);
  }
};

class Pdf {
  private constructor(
    private readonly api: WrappedPdfiumModule,
    private readonly document: number,
    /** Where PDFium writes the numbers that it gives back. */
    private readonly scratch: number,
  ) {}

  static async open(file: Blob): Promise<Pdf> {
    const response = await fetch(new URL("selfrag/ocr/pdfium.wasm", import.meta.url));
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const api = await init({ wasmBinary: await response.arrayBuffer() });
    api.PDFiumExt_Init();
    const { malloc } = api.pdfium.wasmExports;
    const [bytes, address] = [new Uint8Array(await file.arrayBuffer()), malloc(file.size)];
    heapOf(api).set(bytes, address);
    return new Pdf(api, api.FPDF_LoadMemDocument(address, file.size, ""), malloc(16));
  }

  draw({ page: number, pixels, quote, before }: Order): Drawing {
    const { api } = this;
    const page = this.document && api.FPDF_LoadPage(this.document, number - 1);
    if (!page) throw new Error("it is damaged");
    try {
      const image = this.#render(page, pixels);
      const marks = quote ? this.#mark(page, image, quote, before) : [];
      return { page: number, pages: api.FPDF_GetPageCount(this.document), image, marks };
    } finally {
      api.FPDF_ClosePage(page);
    }
  }

  #render(page: number, pixels: number): ImageData {
    const { api } = this;
    const [across, down] = [api.FPDF_GetPageWidthF(page), api.FPDF_GetPageHeightF(page)];
    const scale = Math.min(pixels / across, Math.sqrt(MAX_PIXELS / (across * down)));
    const image = new ImageData(Math.ceil(across * scale), Math.ceil(down * scale));
    const bitmap = api.FPDFBitmap_Create(image.width, image.height, 1);
    api.FPDFBitmap_FillRect(bitmap, 0, 0, image.width, image.height, WHITE);
    api.FPDF_RenderPageBitmap(bitmap, page, 0, 0, image.width, image.height, 0, FLAGS);
    const start = api.FPDFBitmap_GetBuffer(bitmap);
    image.data.set(heapOf(api).subarray(start, start + image.data.length));
    api.FPDFBitmap_Destroy(bitmap);
    return image;
  }

  #mark(page: number, image: ImageData, quote: string, before?: string): Box[] {
    const { api } = this;
    const text = api.FPDFText_LoadPage(page);
    const letters = Array.from({ length: api.FPDFText_CountChars(text) }, (_, index) =>
      String.fromCharCode(api.FPDFText_GetUnicode(text, index)),
    );
    const lines: Box[] = [];
    for (const [start, end] of findQuote(letters.join(""), quote, before)) {
      for (let index = start; index < end; index++) {
        const box = letters[index]!.trim() && this.#boxOf(page, text, index, image);
        const line = lines.at(-1);
        if (box && line && follows(line, box)) Object.assign(line, around(line, box));
        else if (box) lines.push(box);
      }
    }
    api.FPDFText_ClosePage(text);
    return lines;
  }

  #boxOf(page: number, text: number, index: number, { width, height }: ImageData): Box {
    const { api, scratch } = this;
    api.FPDFText_GetLooseCharBox(text, index, scratch);
    const [left = 0, top = 0, right = 0, bottom = 0] = new Float32Array(
      heapOf(api).buffer,
      scratch,
      4,
    );
    // The page may be turned or cropped.
    const pointAt = (across: number, up: number): Box => {
      api.FPDF_PageToDevice(page, 0, 0, width, height, 0, across, up, scratch, scratch + 4);
      const [x = 0, y = 0] = new Int32Array(heapOf(api).buffer, scratch, 2);
      return { left: x, top: y, right: x, bottom: y };
    };
    return around(pointAt(left, top), pointAt(right, bottom));
  }
}

/** On its line, and within a wide space of it. */
function follows(line: Box, next: Box): boolean {
  const middle = (next.top + next.bottom) / 2;
  const gap = Math.max(next.left - line.right, line.left - next.right);
  return middle > line.top && middle < line.bottom && gap < 2 * (line.bottom - line.top);
}

function around(one: Box, other: Box): Box {
  return {
    left: Math.min(one.left, other.left),
    top: Math.min(one.top, other.top),
    right: Math.max(one.right, other.right),
    bottom: Math.max(one.bottom, other.bottom),
  };
}

function heapOf({ pdfium }: WrappedPdfiumModule): Uint8Array {
  return (pdfium as unknown as { HEAPU8: Uint8Array }).HEAPU8;
}
