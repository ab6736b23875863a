import { PDFDocument, StandardFonts } from "pdf-lib";

const [WIDTH, HEIGHT] = [595, 842];
export const LEADING = 13;

/** Each page is a list of `{ text, x, y, size, font }`, drawn in order, with `y` from the top. */
export async function pdf(pages, adjust = () => {}) {
  const document = await PDFDocument.create();
  const fonts = {
    body: await document.embedFont(StandardFonts.TimesRoman),
    bold: await document.embedFont(StandardFonts.HelveticaBold),
    code: await document.embedFont(StandardFonts.Courier),
  };
  for (const pieces of pages) {
    const page = document.addPage([WIDTH, HEIGHT]);
    for (const { text, x = 60, y, size = 11, font = "body", ...rest } of pieces) {
      page.drawText(text, { x, y: HEIGHT - y, size, font: fonts[font], ...rest });
    }
  }
  adjust(document);
  return document.save({ useObjectStreams: false });
}

/** Lines one under the other, from `y` down. */
export function lines(y, texts, style = {}) {
  return texts.map((text, i) => ({ text, y: y + i * LEADING, ...style }));
}

export function row(y, cells, style = {}) {
  return cells.map((text, i) => ({ text, x: 60 + i * 150, y, ...style }));
}
