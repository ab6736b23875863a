import type { Span } from "../pdf/geometry";
import { placed, Surroundings } from "../pdf/place";
import type { Recognised } from "./protocol";
import type { Picture, Settings, Tesseract, TextLine, Word } from "./tesseract";

/** Confidences, of 100. Below the second, a line is noise from a picture or a hand. */
const SURE = 70;
const LEGIBLE = 45;
/** The share of sure letters at which a reading is taken without trying another. */
const GOOD = 0.75;
/** Fewer doubtful letters than this are specks, a logo or a signature. */
const FEWEST_LOST_LETTERS = 25;

/** The EXIF orientation after a quarter turn. */
const TURNED: Record<number, number> = { 1: 6, 6: 3, 3: 8, 8: 1, 2: 7, 7: 4, 4: 5, 5: 2 };

const REMEDY = "OCR reads printed English, scanned sharply.";

export function recognise(engine: Tesseract, picture: Picture): Recognised {
  const { lines, settings, sure, all } = bestReading(engine, picture);
  const height = (settings.orientation > 4 ? picture.width : picture.height) / picture.scale;
  // What little it is sure of in another script, or in handwriting, is chance.
  const legible =
    sure < all * 0.4 ? [] : lines.filter((line) => isLegible(line, sure > all * GOOD));
  const spans = withFiguresInRows(spansOf(legible, picture.scale));
  const lost = all - lettersIn(legible.flatMap(({ words }) => words));
  if (lost < FEWEST_LOST_LETTERS) return { spans, height };
  return {
    spans,
    height,
    fault: `${spans.length > 0 ? "part of " : ""}its text is not legible. ${REMEDY}`,
  };
}

/** A page may be lit unevenly, lie on its side or upside down, or hold too little to have a layout. */
function bestReading(engine: Tesseract, picture: Picture) {
  const readWith = (settings: Settings) => {
    const lines = engine.read(picture, settings);
    const words = lines.flatMap((line) => line.words);
    const sure = lettersIn(
      lines
        .filter(isLevel)
        .flatMap((line) => line.words)
        .filter((word) => word.confidence >= SURE),
    );
    return { lines, settings, sure, all: lettersIn(words) };
  };
  let best = readWith({ orientation: picture.orientation, threshold: "local", layout: "page" });
  const consider = (change: Partial<Settings>) => {
    const other = readWith({ ...best.settings, ...change });
    if (other.sure > best.sure) best = other;
  };
  for (let turns = 0, { orientation } = picture; turns < 3 && best.sure < best.all * 0.5; turns++) {
    consider({ orientation: (orientation = TURNED[orientation]!) });
  }
  if (best.sure <= best.all * GOOD) consider({ threshold: "global" });
  if (best.all === 0) consider({ layout: "block" });
  return best;
}

function lettersIn(words: Word[]): number {
  return words.reduce((sum, { text }) => sum + (text.match(/[\p{L}\p{N}]/gu)?.length ?? 0), 0);
}

function isLevel({ baseline: { x0, y0, x1, y1 } }: TextLine): boolean {
  return Math.abs(x1 - x0) > Math.abs(y1 - y0);
}

/** A word is as doubtful as its worst sign, so on a clear page a doubtful word is still kept. */
function isLegible(line: TextLine, isPageClear: boolean): boolean {
  const legible = line.words.filter((word) => word.confidence >= LEGIBLE);
  const hasWord = line.words.some(({ text }) => /\p{L}\p{Ll}{3}|\d\d/u.test(text));
  const isWords = (isPageClear && hasWord) || lettersIn(legible) > lettersIn(line.words) / 3;
  return isLevel(line) && isWords;
}

function spansOf(lines: TextLine[], scale: number): Span[][] {
  const heights = lines.flatMap((line) => line.words.map(() => line.rowAttributes.rowHeight));
  const usual = heights.sort((a, b) => a - b)[heights.length >> 1]!;
  return lines.map(({ words, baseline, rowAttributes: { rowHeight } }) => {
    // The measure wavers with a line's letters, and only a clear difference is another size.
    const size = (Math.abs(Math.log(rowHeight / usual)) < 0.22 ? usual : rowHeight) / scale / 0.92;
    const y = (baseline.y0 + baseline.y1) / 2 / scale;
    // A table's rules are read as bars.
    const wanted = words
      .map((word, i) =>
        i === 0 && isBullet(word, baseline.y0, rowHeight)
          ? { ...word, text: "•" }
          : withCapitalI(word, words[i + 1], rowHeight),
      )
      .filter(({ text }) => /[^\s|]/.test(text));
    return wanted.map(({ text, bbox }, i) => {
      const next = (wanted[i + 1]?.bbox.x0 ?? Infinity) / scale;
      const left = bbox.x0 / scale;
      const right = Math.max(Math.min(bbox.x1 / scale + 0.1 * size, next - 0.2 * size), left + 0.1);
      return { text, left, right, y, size, font: "ocr", monospace: false, ocr: true };
    });
  });
}

/** Tesseract takes a table's column of figures for a column of the page. Each goes back to its row. */
function withFiguresInRows(lines: Span[][]): Span[] {
  const isFigures = (line: Span[]) =>
    line.every(({ text }) => /\d/.test(text) && !/\p{L}{2}/u.test(text));
  const words = new Surroundings(lines.filter((line) => !isFigures(line)).flat());
  const strays = new Set(
    lines
      .filter(isFigures)
      .flat()
      .filter((span) => words.level(span).length > 0),
  );
  return placed(
    lines.flat().filter((span) => !strays.has(span)),
    [...strays],
  );
}

/** In many fonts the word "I" is a bare stroke, which is taken for a bar or a small L. */
function withCapitalI(word: Word, next: Word | undefined, rowHeight: number): Word {
  const { x1, y0, y1 } = word.bbox;
  const opensWords = next && /^\p{Ll}/u.test(next.text) && next.bbox.x0 - x1 < 0.6 * rowHeight;
  if (word.text === "|" && opensWords && y1 - y0 < 0.95 * rowHeight) return { ...word, text: "I" };
  return {
    ...word,
    text: word.text.replace(/(?<=^['"‘“]+)[l|]$|(?<=^['"‘“]*)[l|](?=['’](m|d|ll|ve)\b)/, "I"),
  };
}

/** A dot that floats over the baseline, whichever letter it was taken for. */
function isBullet(
  { text, bbox: { x0, y0, x1, y1 } }: Word,
  baseline: number,
  rowHeight: number,
): boolean {
  const isRound = Math.abs(x1 - x0 - (y1 - y0)) < 0.12 * rowHeight;
  return /^[e«¢°®o*+]$/.test(text) && isRound && y1 < baseline - 0.03 * rowHeight;
}
