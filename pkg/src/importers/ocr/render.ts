/** Draws a page with PDFium, which needs no canvas and decodes every kind of picture in a PDF. */
import { init, type WrappedPdfiumModule } from "@embedpdf/pdfium";
import { MAX_PICTURE_PIXELS } from "../limits";
import { emscriptenOptions } from "./instantiate";
import type { Picture } from "./tesseract";

/** Tesseract reads best at this many dots an inch. A poster is drawn with fewer. */
const DPI = 300;
const MOST_PIXELS = 20_000_000;

const [GREY, WHITE] = [1, 0xffffffff];
const [TEXT, IMAGE, FORM] = [1, 3, 5];

export class Renderer {
  private constructor(
    private readonly api: WrappedPdfiumModule,
    private readonly document: number,
  ) {}

  static async open(wasm: Uint8Array<ArrayBuffer>, pdf: Uint8Array): Promise<Renderer> {
    const api = await init(await emscriptenOptions(wasm));
    api.PDFiumExt_Init();
    const address = api.pdfium.wasmExports.malloc(pdf.length);
    heapOf(api).set(pdf, address);
    return new Renderer(api, api.FPDF_LoadMemDocument(address, pdf.length, ""));
  }

  /** The picture, or why there is none. */
  render(number: number, withText: boolean, dpi = DPI): Picture | string {
    const { api } = this;
    const page = this.document && api.FPDF_LoadPage(this.document, number - 1);
    if (!page) return "it is damaged. Save or scan it again.";
    try {
      const objects = this.#objectsOf(api.FPDFPage_CountObjects(page), (i) =>
        api.FPDFPage_GetObject(page, i),
      );
      if (objects.some((object) => this.#pixelsOf(object) > MAX_PICTURE_PIXELS)) {
        return `its picture is over the limit of ${MAX_PICTURE_PIXELS / 1e6} megapixels. Scan it at 300 dpi.`;
      }
      for (const object of withText ? [] : objects) {
        if (api.FPDFPageObj_GetType(object) === TEXT) api.FPDFPageObj_SetIsActive(object, false);
      }
      return this.#draw(page, dpi);
    } finally {
      api.FPDF_ClosePage(page);
    }
  }

  #draw(page: number, dpi: number): Picture {
    const { api } = this;
    const [across, down] = [api.FPDF_GetPageWidthF(page), api.FPDF_GetPageHeightF(page)];
    const scale = Math.min(dpi / 72, Math.sqrt(MOST_PIXELS / (across * down)));
    // A multiple of four leaves no padding after a row.
    const [width, height] = [Math.ceil((across * scale) / 4) * 4, Math.ceil(down * scale)];
    const bitmap = api.FPDFBitmap_CreateEx(width, height, GREY, 0, 0);
    api.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
    api.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, 0);

    const header = new TextEncoder().encode(`P5\n${width} ${height}\n255\n`);
    const file = new Uint8Array(header.length + width * height);
    const pixels = api.FPDFBitmap_GetBuffer(bitmap);
    file.set(header);
    file.set(heapOf(api).subarray(pixels, pixels + width * height), header.length);
    api.FPDFBitmap_Destroy(bitmap);
    return { file, width, height, scale, orientation: 1 };
  }

  #objectsOf(length: number, objectAt: (index: number) => number): number[] {
    const { api } = this;
    return Array.from({ length }, (_, i) => objectAt(i)).flatMap((object) =>
      api.FPDFPageObj_GetType(object) === FORM
        ? this.#objectsOf(api.FPDFFormObj_CountObjects(object), (i) =>
            api.FPDFFormObj_GetObject(object, i),
          )
        : [object],
    );
  }

  #pixelsOf(object: number): number {
    const { api } = this;
    if (api.FPDFPageObj_GetType(object) !== IMAGE) return 0;
    const size = api.pdfium.wasmExports.malloc(8);
    const isKnown = api.FPDFImageObj_GetImagePixelSize(object, size, size + 4);
    const [width = 0, height = 0] = new Uint32Array(heapOf(api).buffer, size, 2);
    api.pdfium.wasmExports.free(size);
    return isKnown ? width * height : 0;
  }
}

function heapOf({ pdfium }: WrappedPdfiumModule): Uint8Array {
  return (pdfium as unknown as { HEAPU8: Uint8Array }).HEAPU8;
}
