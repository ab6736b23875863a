import { readFile } from "node:fs/promises";
import { crc32 } from "node:zlib";
import { zlibSync } from "fflate";
import { degrees, drawImage, PDFDocument } from "pdf-lib";
import { Renderer } from "../../../pkg/src/importers/ocr/render.ts";
import { lines, pdf } from "./pdf.js";

/** Each page of a PDF in grey pixels, turned anticlockwise by `turn(index)` degrees. */
export async function photographed(typed, { dpi = 200, turn = () => 0 } = {}) {
  const [source, turned] = [await PDFDocument.load(typed), await PDFDocument.create()];
  for (const [i, page] of (await turned.embedPages(source.getPages())).entries()) {
    const radians = (turn(i) * Math.PI) / 180;
    const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
    const { width, height } = page;
    const [across, up] = Math.abs(sin) > 0.7 ? [height, width] : [width, height];
    const x = (across - width * cos + height * sin) / 2;
    const y = (up - width * sin - height * cos) / 2;
    turned.addPage([across, up]).drawPage(page, { x, y, rotate: degrees(turn(i)) });
  }
  const wasm = await readFile(new URL(import.meta.resolve("@embedpdf/pdfium/pdfium.wasm")));
  const renderer = await Renderer.open(wasm, await turned.save());
  return turned.getPages().map((_, i) => {
    const { file, width, height } = renderer.render(i + 1, true, dpi);
    return { pixels: file.subarray(-width * height), width, height, dpi };
  });
}

/** Adds a page that is nothing but the picture. */
export function addScan(document, { pixels, width, height, dpi }) {
  const image = document.context.flateStream(pixels, {
    Subtype: "Image",
    Width: width,
    Height: height,
    ColorSpace: "DeviceGray",
    BitsPerComponent: 8,
  });
  const size = { width: (width * 72) / dpi, height: (height * 72) / dpi };
  const page = document.addPage([size.width, size.height]);
  const name = page.node.newXObject("Scan", document.context.register(image));
  const level = { rotate: degrees(0), xSkew: degrees(0), ySkew: degrees(0) };
  page.pushOperators(...drawImage(name, { x: 0, y: 0, ...size, ...level }));
  return page;
}

export async function scanOf(pictures) {
  const document = await PDFDocument.create();
  for (const picture of pictures) addScan(document, picture);
  return document.save();
}

export function png({ pixels, width, height }) {
  const uint32 = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer).swap32();
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return [uint32(data.length), body, uint32(crc32(body))];
  };
  // Each row opens with the number of its filter, which is none.
  const rows = new Uint8Array(pixels.length + pixels.length / width);
  for (let y = 0; y * width < pixels.length; y++) {
    rows.set(pixels.subarray(y * width, (y + 1) * width), y * (width + 1) + 1);
  }
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    ...chunk("IHDR", Buffer.concat([uint32(width, height), Uint8Array.of(8, 0, 0, 0, 0)])),
    ...chunk("IDAT", zlibSync(rows)),
    ...chunk("IEND", Buffer.alloc(0)),
  ]);
}

export const CLAUSE_LINES = [
  "From the first of June the excess on every claim is 250 pounds,",
  "and the holder must report each loss within fourteen days of the",
  "day on which it was found.",
];
export const CLAUSE = CLAUSE_LINES.join(" ");

/** A slip of paper, which is quicker to read than a sheet. */
export async function pictureOfClause(options) {
  const typed = await pdf([lines(720, CLAUSE_LINES)], (file) => file.getPage(0).setSize(420, 200));
  return (await photographed(typed, options))[0];
}
