/**
 * Follows a page's drawing operations. The text that pdf.js extracts will not do: it has neither
 * the place of each letter, nor the lines and shapes that change what the letters mean.
 */
import { AnnotationMode, normalizeUnicode, OPS, type PDFPageProxy } from "unpdf/pdfjs";
import { apply, compose, IDENTITY, type Matrix, type Point } from "./geometry";
import { type Font, fontOf, symbolOf } from "./fonts";

/** All in the page's own coordinates. */
export interface Drawing {
  letters: Letter[];
  paths: Path[];
  /** The corners of each. */
  pictures: Point[][];
  /** How many strings were drawn in a font that could not be loaded. */
  lostStrings: number;
}

export interface Letter {
  text: string;
  start: Point;
  end: Point;
  size: number;
  /** Of the writing, to the nearest 15 degrees, as the lines of a scan are not quite level. */
  angle: number;
  font: Font;
  invisible: boolean;
  /** It is the first of a string that is drawn at once. */
  opens: boolean;
  /** Two corners of the box outside which it is not shown. */
  clip?: Point[];
}

/** One unbroken outline. */
export interface Path {
  points: Point[];
  curves: number;
  closed: boolean;
  filled: boolean;
  /** It is filled, and not with white. */
  coloured: boolean;
  /** The width of its line, if it has one. */
  stroke?: number;
}

interface Glyph {
  unicode: string;
  width: number;
  isSpace: boolean;
  vmetric?: number[];
}

const INVISIBLE = 3;
/** In square points. */
const SMALLEST_PICTURE = 100;
/** In units of the font size. Wider spacing sets the letters in columns. */
const WIDEST_TRACKING = 0.35;

const BOTH = [OPS.fillStroke, OPS.eoFillStroke, OPS.closeFillStroke, OPS.closeEOFillStroke];
const FILLS = new Set([OPS.fill, OPS.eoFill, ...BOTH]);
const STROKES = new Set([OPS.stroke, OPS.closeStroke, ...BOTH]);
/** How many numbers follow each of pdf.js's codes: move, line, cubic, quadratic, close. */
const OPERANDS = [2, 2, 6, 4, 0];

export async function drawingOf(page: PDFPageProxy, isShown: IsShown): Promise<Drawing> {
  const operations = await page.getOperatorList({ annotationMode: AnnotationMode.DISABLE });
  const pen = new Pen((name) => fontOf(page, name), isShown);
  operations.fnArray.forEach((operation, i) =>
    pen.follow(operation, operations.argsArray[i] ?? []),
  );
  pen.follow(OPS.restore, []);
  return pen.drawing;
}

/** Whether a layer is switched on. */
export type IsShown = (layer: unknown) => boolean;

class Pen {
  readonly drawing: Drawing = { letters: [], paths: [], pictures: [], lostStrings: 0 };
  #state = {
    matrix: IDENTITY,
    lineWidth: 1,
    font: undefined as Font | undefined,
    size: 0,
    letterSpacing: 0,
    wordSpacing: 0,
    stretch: 1,
    leading: 0,
    rise: 0,
    invisible: false,
    fill: "#000000",
    clip: undefined as Point[] | undefined,
    /** Of the start of the line, and how far the text has moved along it. */
    line: IDENTITY,
    advance: 0,
  };
  readonly #saved: Pen["state"][] = [];
  readonly #hiddenLayers: boolean[] = [];
  #isUnused = false;
  #isClipping = false;

  constructor(
    private readonly fontNamed: (name: string) => Font | undefined,
    private readonly isShown: IsShown,
  ) {}

  get state() {
    return this.#state;
  }

  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- each operation has its own
  follow(operation: number, args: any[]): unknown {
    const state = this.#state;
    const [first, second] = args;
    switch (operation) {
      case OPS.save:
        return this.#saved.push({ ...state });
      case OPS.paintFormXObjectBegin:
        this.#saved.push({ ...state });
        return first && this.#transform(first);
      case OPS.restore:
      case OPS.paintFormXObjectEnd:
        this.#notePicture();
        return (this.#state = this.#saved.pop() ?? state);
      case OPS.transform:
        return this.#transform(args);
      case OPS.beginMarkedContent:
      case OPS.beginMarkedContentProps:
        return this.#hiddenLayers.push(this.#isHidden || (first === "OC" && !this.isShown(second)));
      case OPS.endMarkedContent:
        return this.#hiddenLayers.pop();
      case OPS.setGState:
        for (const [key, value] of first) {
          if (key === "Font") this.follow(OPS.setFont, value);
          if (key === "LW") state.lineWidth = value;
        }
        return;
      case OPS.setLineWidth:
        return (state.lineWidth = first);
      case OPS.setFillColorN:
      case OPS.setFillRGBColor:
        return (state.fill = first);
      case OPS.clip:
      case OPS.eoClip:
        return (this.#isClipping = true);
      case OPS.constructPath:
        this.#clip(args[2]);
        return this.#trace(first, second[0] ?? []);
      case OPS.setFont:
        return Object.assign(state, { font: this.fontNamed(first), size: second });
      case OPS.setCharSpacing:
        return (state.letterSpacing = first);
      case OPS.setWordSpacing:
        return (state.wordSpacing = first);
      case OPS.setHScale:
        return (state.stretch = first / 100);
      case OPS.setLeading:
        return (state.leading = first);
      case OPS.setTextRise:
        return (state.rise = first);
      case OPS.setTextRenderingMode:
        return (state.invisible = first === INVISIBLE);
      case OPS.beginText:
        return this.#startLine(IDENTITY, IDENTITY);
      case OPS.setTextMatrix:
        return this.#startLine(IDENTITY, first);
      case OPS.setLeadingMoveText:
        state.leading = -second;
        return this.follow(OPS.moveText, args);
      case OPS.moveText:
        return this.#startLine(state.line, [1, 0, 0, 1, first, second]);
      case OPS.nextLine:
        return this.follow(OPS.moveText, [0, -state.leading]);
      case OPS.shadingFill:
        // A gradient is stretched as a picture is, but holds no text.
        return (this.#isUnused = false);
      case OPS.showText:
        return this.#write(first);
    }
  }

  get #isHidden(): boolean {
    return this.#hiddenLayers.at(-1) ?? false;
  }

  #startLine(from: Matrix, step: ArrayLike<number>): void {
    Object.assign(this.#state, { line: compose(from, step), advance: 0 });
  }

  #transform(matrix: ArrayLike<number>): void {
    this.#notePicture();
    this.#state.matrix = compose(this.#state.matrix, matrix);
    this.#isUnused = true;
  }

  /**
   * pdf.js is told to pass over pictures, which it would decode. A picture fills the unit square, so
   * it leaves a trace: a transform that makes the square large, and under which nothing is drawn.
   */
  #notePicture(): void {
    const { matrix } = this.#state;
    const [a, b, c, d] = matrix;
    if (this.#isUnused && Math.abs(a * d - b * c) >= SMALLEST_PICTURE) {
      this.drawing.pictures.push([apply(matrix, 0, 0), apply(matrix, 1, 1)]);
    }
    this.#isUnused = false;
  }

  /** pdf.js says that a path clips before it gives the path. */
  #clip(bounds: ArrayLike<number> | null): void {
    const state = this.#state;
    if (this.#isClipping && bounds)
      state.clip = [0, 2].map((i) => apply(state.matrix, bounds[i]!, bounds[i + 1]!));
    this.#isClipping = false;
  }

  #trace(paint: number, steps: ArrayLike<number>): void {
    const { matrix, lineWidth, fill } = this.#state;
    const filled = FILLS.has(paint);
    const stroke = STROKES.has(paint) ? lineWidth * Math.hypot(matrix[0], matrix[1]) : undefined;
    if (!filled && stroke === undefined) return;
    this.#isUnused = false;
    if (this.#isHidden) return;
    let path: Path | undefined;
    for (let i = 0; i < steps.length;) {
      const code = steps[i]!;
      const operands = OPERANDS[code]!;
      i += 1 + operands;
      if (code === 0 || !path) {
        path = {
          points: [],
          curves: 0,
          closed: filled,
          filled,
          coloured: filled && fill !== "#ffffff",
          stroke,
        };
        this.drawing.paths.push(path);
        if (filled && fill === "TilingPattern") this.drawing.pictures.push(path.points);
      }
      if (operands === 0) path.closed = true;
      else path.points.push(apply(matrix, steps[i - 2]!, steps[i - 1]!));
      if (operands > 2) path.curves++;
    }
  }

  #write(glyphs: (Glyph | number)[]): void {
    const state = this.#state;
    const { font, size, letterSpacing, wordSpacing, rise, invisible, clip } = state;
    this.#isUnused = false;
    if (!font) return void this.drawing.lostStrings++;

    const matrix = compose(state.matrix, state.line);
    const stretch = font.vertical ? 1 : state.stretch;
    const at = (advance: number) =>
      font.vertical ? apply(matrix, 0, -advance) : apply(matrix, advance, rise);
    const [[x0, y0], [x1, y1]] = [at(0), at(Math.sign(size * stretch))];
    const angle = (Math.round((Math.atan2(y1 - y0, x1 - x0) * 12) / Math.PI) * 15 + 360) % 360;
    // Measured across the writing, so that a slant adds nothing.
    const scale =
      Math.abs(matrix[0] * matrix[3] - matrix[1] * matrix[2]) / Math.hypot(x1 - x0, y1 - y0);
    const height = Math.abs(size) * scale * (Math.abs(size) <= 1 ? font.em : 1);
    const isTracked = spacesEvenly(glyphs, letterSpacing / size);
    const { letters } = this.drawing;
    const first = letters.length;

    for (const glyph of glyphs) {
      if (typeof glyph === "number") {
        state.advance += ((font.vertical ? glyph : -glyph) * size * stretch) / 1000;
        continue;
      }
      const width =
        (font.vertical ? -(glyph.vmetric?.[0] ?? -1000) : glyph.width) * font.unit * size;
      const start = at(state.advance);
      const end = at(state.advance + (width + (isTracked ? letterSpacing : 0)) * stretch);
      const spacing = letterSpacing + (glyph.isSpace ? wordSpacing : 0);
      state.advance += (width + (font.vertical ? -spacing : spacing)) * stretch;
      if (this.#isHidden || !(height > 0)) continue;
      const text = symbolOf(glyph.unicode, font) ?? normalizeUnicode(glyph.unicode);
      const opens = letters.length === first;
      letters.push({ text, start, end, size: height, angle, font, invisible, opens, clip });
    }
  }
}

/** Some programs set the spacing for the one wide gap in a string, and take it back at the others. */
function spacesEvenly(glyphs: (Glyph | number)[], spacing: number): boolean {
  if (!(spacing > 0 && spacing < WIDEST_TRACKING)) return false;
  const steps = glyphs.filter((glyph) => typeof glyph === "number");
  const letters = glyphs.length - steps.length;
  return letters > 3 && steps.filter((step) => step > 800 * spacing).length < (letters - 1) / 3;
}
