import type { PDFPageProxy } from "unpdf/pdfjs";
import { type Annotation, annotationsOf, withEntries } from "./annotations";
import { inLogicalOrder, isRightToLeft } from "./bidi";
import { commonest } from "./commonest";
import { type Drawing, drawingOf, type IsShown } from "./drawing";
import {
  apply,
  Bands,
  boundsOf,
  compose,
  heightOf,
  holds,
  type Matrix,
  middleOf,
  type Page,
  type Rect,
  type Span,
  widthOf,
} from "./geometry";
import { withoutOverprints, withoutStruckOut } from "./letters";
import { linesOf } from "./lines";
import { withDrawnMarks } from "./marks";
import { hasLargePicture } from "./pictures";
import { rulesOf } from "./rules";
import { spansOf } from "./spans";

/** What a font gives for a letter whose meaning it does not state. */
const UNKNOWN = /(?!\s)[\p{Cc}\p{Co}\p{Cs}\uFFFD]/u;
const MOST_UNKNOWN = 0.3;
/** More letters than a scanner, a court or a signing service stamps on a page. */
const STAMP_LETTERS = 300;
/** About as many as a line of text has when its letters are turned into outlines. */
const CURVES_IN_A_LINE = 300;

export interface TypedPage extends Page {
  annotations: Annotation[];
  /** Why OCR must read it: its text is in pictures or outlines, or in fonts that garble it. */
  needsOcr?: "pictured" | "garbled";
  /** Some letters within its words are unknown. */
  hasGaps: boolean;
  hasUnreadPicture: boolean;
}

export async function readPage(page: PDFPageProxy, isShown: IsShown): Promise<TypedPage> {
  const drawing = await drawingOf(page, isShown);
  const { matrix, angle, sheet, mirrored } = frameOf(page, drawing);
  const annotations = await annotationsOf(page, matrix);
  page.cleanup();

  const paths = drawing.paths.map((path) => {
    const points = path.points.map((point) => apply(matrix, ...point));
    return { ...path, points, ...boundsOf(points) };
  });
  const rules = rulesOf(paths);
  const drawn = lettersOf(drawing, angle, matrix).filter((it) => holds(sheet, middleOf(it), it.y));
  const letters = withoutStruckOut(withoutOverprints(drawn), rules, annotations);
  const spans = spansOf(inLogicalOrder(letters, mirrored), rules);

  const unknown = letters.filter(({ text }) => UNKNOWN.test(text)).length + drawing.lostStrings;
  const isGarbled = unknown > Math.max(letters.length * MOST_UNKNOWN, spans.length / 2, 2);
  const pictures = drawing.pictures.map((it) => boundsOf(it.map((at) => apply(matrix, ...at))));
  const curves = paths.reduce((sum, path) => sum + (path.filled ? path.curves : 0), 0);
  const isPictured = looksScanned(drawn, pictures, curves, sheet);
  return {
    number: page.pageNumber,
    height: sheet.bottom,
    spans: isGarbled ? [] : withDrawnMarks(spans.map(withoutUnknown), paths),
    rules,
    comments: isGarbled ? [] : sidewaysText(page, drawing, angle),
    annotations,
    needsOcr: isGarbled ? "garbled" : isPictured ? "pictured" : undefined,
    hasGaps: !isGarbled && (drawing.lostStrings > 0 || spans.some(hasGap)),
    hasUnreadPicture: !isGarbled && !isPictured && hasLargePicture(pictures, drawn),
  };
}

/** With what was filled in or noted on it. */
export function completed({ annotations, ...page }: TypedPage): Page {
  const { spans, comments } = withEntries(page.spans, annotations);
  return { ...page, spans, comments: [...page.comments, ...comments] };
}

/**
 * The page is turned so that most text is level. Slanted text is a watermark, and is dropped. A page
 * that reads from the right is mirrored, so that every line starts at the left.
 */
function frameOf(page: PDFPageProxy, { letters }: Drawing) {
  const angle = commonest(letters, (letter) => letter.angle) ?? page.rotate;
  const viewport = page.getViewport({ scale: 1, rotation: Math.round(angle / 90) * 90 });
  const { width, height } = viewport;
  const mirrored = isRightToLeft(letters);
  const flip: Matrix = mirrored ? [-1, 0, 0, 1, width, 0] : [1, 0, 0, 1, 0, 0];
  const sheet = { left: 0, right: width, top: 0, bottom: height };
  return { matrix: compose(flip, viewport.transform), angle, sheet, mirrored };
}

function sidewaysText(page: PDFPageProxy, drawing: Drawing, level: number): string[] {
  return [0, 90, 180, 270]
    .filter((rotation) => rotation !== level)
    .flatMap((rotation) => {
      const { transform } = page.getViewport({ scale: 1, rotation });
      const letters = withoutOverprints(lettersOf(drawing, rotation, transform as Matrix));
      const spans = spansOf(inLogicalOrder(letters, false), []).map(withoutUnknown);
      const text = linesOf(spans, page.pageNumber)
        .map((line) => line.text)
        .join(" ");
      return /\p{L}{2}/u.test(text) ? [text] : [];
    });
}

function lettersOf({ letters }: Drawing, angle: number, matrix: Matrix): Span[] {
  return letters
    .filter((letter) => letter.angle === angle && letter.text)
    .map(({ text, start, end, size, font, invisible, opens, clip }) => {
      const [[from, y], [to]] = [apply(matrix, ...start), apply(matrix, ...end)];
      return {
        text: text === "\u2011" ? "-" : text,
        left: Math.min(from, to),
        right: Math.max(from, to),
        y,
        size,
        font: font.id,
        bold: font.bold,
        monospace: font.monospace && !invisible,
        // Unseen text is what a scanner's own OCR has laid over its picture.
        ocr: invisible,
        opens,
        clip: clip && boundsOf(clip.map((corner) => apply(matrix, ...corner))),
      };
    });
}

function looksScanned(letters: Span[], pictures: Rect[], curves: number, sheet: Rect): boolean {
  const area = (rect: Rect) => widthOf(rect) * heightOf(rect);
  const share = pictures.reduce((sum, picture) => sum + area(picture), 0) / area(sheet);
  const typed = letters.filter(({ text }) => text.trim());
  if (typed.length === 0) return share > 0.01 || curves > CURVES_IN_A_LINE / 10;
  if (typed.some((letter) => letter.ocr)) return false;
  if (typed.length < STAMP_LETTERS) return share > 0.25 || curves > 10 * CURVES_IN_A_LINE;
  if (share < 0.4) return false;
  const bands = new Bands(pictures, ({ top, bottom }) => [top, bottom]);
  const upon = typed.filter(({ left, y }) => bands.near(y).some((it) => holds(it, left, y)));
  return upon.length < STAMP_LETTERS;
}

/** An unknown sign that stands alone is a bullet or an ornament. */
function hasGap({ text }: Span): boolean {
  return text.split(" ").some((word) => UNKNOWN.test(word.slice(1)) && /[\p{L}\d]/u.test(word));
}

function withoutUnknown(span: Span): Span {
  const text = span.text.replace(new RegExp(UNKNOWN, "gu"), (sign, at) =>
    at === 0 && /\p{Co}/u.test(sign) ? sign : " ",
  );
  return { ...span, text };
}
