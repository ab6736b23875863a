import { type PDFPageProxy, Util } from "unpdf/pdfjs";
import { commonest } from "./commonest";

/** A piece of text on one baseline, in points from the page's top left. */
export interface Box {
  text: string;
  left: number;
  right: number;
  y: number;
  size: number;
}

export interface Span extends Box {
  font: string;
  monospace: boolean;
}

export interface Page {
  number: number;
  height: number;
  /** In the order in which they are drawn, which nearly every program makes the reading order. */
  spans: Span[];
}

export async function readPage(page: PDFPageProxy): Promise<Page> {
  const { items, styles } = await page.getTextContent();
  page.cleanup();
  const texts = items.filter((item) => "str" in item).filter((item) => item.str.trim());
  // The page is turned so that most text is level. The rest is watermarks and margin stamps.
  const rotation =
    commonest(
      texts,
      (item) => angleOf(item.transform),
      (item) => item.str.length,
    ) ?? 0;
  const viewport = page.getViewport({ scale: 1, rotation: Math.round(rotation / 90) * 90 });
  const spans = texts
    .filter((item) => angleOf(item.transform) === rotation)
    .map(({ str, transform, width, height, fontName }): Span => {
      const [, , , , left, y] = Util.transform(viewport.transform, transform);
      return {
        text: str.replaceAll("\u2011", "-"),
        left,
        right: left + width,
        y,
        size: height,
        font: fontName,
        monospace: styles[fontName]?.fontFamily === "monospace",
      };
    });
  return { number: page.pageNumber, height: viewport.height, spans };
}

/** To the nearest 15 degrees, as the lines of a recognised scan are not quite level. */
function angleOf([a = 1, b = 0]: number[]): number {
  return (Math.round((Math.atan2(b, a) * 12) / Math.PI) * 15 + 360) % 360;
}
