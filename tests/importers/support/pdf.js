import { PDFDocument, PDFString, StandardFonts } from "pdf-lib";

export const [WIDTH, HEIGHT] = [595, 842];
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
  await adjust(document, fonts);
  return document.save({ useObjectStreams: false });
}

/** Lines one under the other, from `y` down. */
export function lines(y, texts, style = {}) {
  return texts.map((text, i) => ({ text, y: y + i * LEADING, ...style }));
}

export function row(y, cells, style = {}) {
  return cells.map((text, i) => ({ text, x: 60 + i * 150, y, ...style }));
}

/** A thin line, with `y` from the top. */
export function rule(page, [x1, y1], [x2, y2]) {
  page.drawLine({
    start: { x: x1, y: HEIGHT - y1 },
    end: { x: x2, y: HEIGHT - y2 },
    thickness: 0.5,
  });
}

export function annotate(page, entries) {
  const { context } = page.doc;
  page.node.addAnnot(context.register(context.obj({ Type: "Annot", ...entries })));
}

/** Adds operators, or a stream of them, to what the page draws. */
export function drawRaw(page, content) {
  const { context } = page.doc;
  const stream = typeof content === "string" ? context.stream(content) : content;
  page.node.addContentStream(context.register(stream));
}

/**
 * Lines of square letters, from the left, in a font that is not embedded. `ordering` is Adobe's name for
 * its characters, and `encoding` a predefined map from UTF-16; without them, it has a map of its own.
 */
export function foreignPdf(texts, { ordering = "Identity", encoding = "Identity-H" } = {}) {
  return pdf([[]], (document) => {
    const { context } = document;
    const ownMap =
      "1 begincodespacerange <0000> <ffff> endcodespacerange 2 beginbfrange <0000> <00ff> <0000> <0500> <05ff> <0500> endbfrange";
    const glyphs = {
      Type: "Font",
      Subtype: "CIDFontType0",
      BaseFont: "Square",
      // A space has one of these codes.
      W: [1, [300], 32, [300]],
      CIDSystemInfo: {
        Registry: PDFString.of("Adobe"),
        Ordering: PDFString.of(ordering),
        Supplement: 0,
      },
      FontDescriptor: { Type: "FontDescriptor", FontName: "Square", Flags: 4 },
    };
    const font = {
      Type: "Font",
      Subtype: "Type0",
      BaseFont: "Square",
      Encoding: encoding,
      DescendantFonts: [glyphs],
    };
    if (ordering === "Identity") font.ToUnicode = context.register(context.stream(ownMap));
    const page = document.getPage(0);
    const name = page.node.newFontDictionary("F", context.register(context.obj(font)));
    const hex = (text) => Buffer.from(text, "utf16le").swap16().toString("hex");
    drawRaw(
      page,
      `BT ${name} 10 Tf 60 600 Td 13 TL ${texts.map((text) => `<${hex(text)}> '`).join(" ")} ET`,
    );
  });
}
