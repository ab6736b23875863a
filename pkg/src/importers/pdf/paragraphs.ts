import { clauseOf, endsSentence, opensItem, opensWithBullet } from "../blocks";
import type { Run } from "../runs";
import { overlaps } from "./geometry";
import { isCaption } from "./headings";
import { type Line, sameSize } from "./lines";
import { type BodyStyle, isEmphasised } from "./style";

/** How many lines either way are searched for a column's edges. */
const NEIGHBOURS = 8;
/** How many footnotes and captions may stand between the two halves of a paragraph. */
const MOST_INTERRUPTIONS = 8;
/** In units of the font size: the longest step down within a sentence that plainly runs on. */
const LOOSEST_LEADING = 2.2;
/** In the same units. An address or a signature is narrower, and does not run on into the one beside it. */
const NARROWEST_COLUMN = 10;
/** Dots fill such a line, as in a list of fees, though nothing runs on from it. */
const LEADER_TO_FIGURE = /(\. ?){5}\p{Sc}?\d[\d.,]*$/u;

/** Groups running text into paragraphs, across columns and pages. */
export function paragraphsOf(lines: Line[], body: BodyStyle): Run<Line>[] {
  const rightEdges = new Map(lines.map((line, i) => [line, rightEdge(lines, i)]));
  const paragraphs: Run<Line>[] = [];
  for (const line of lines) {
    const open = paragraphs.at(-1);
    const host =
      open && continues(open, line, rightEdges.get(open.at(-1)!)!, body)
        ? open
        : interrupted(paragraphs, line);
    if (host) host.push(line);
    else paragraphs.push([line]);
  }
  return paragraphs;
}

function rightEdge(lines: Line[], index: number): number {
  const line = lines[index]!;
  const near = lines.slice(Math.max(index - NEIGHBOURS, 0), index + NEIGHBOURS);
  const column = near.filter(
    (other) =>
      sameSize(other, line, 0.12) &&
      overlaps(other, line) &&
      (other.page === line.page ||
        (Math.abs(other.left - line.left) < 2 * line.size && other.right < 1.5 * line.right)),
  );
  // Justified lines show their own edge, though wider text stands above them.
  const flush = column.filter(({ right }) => Math.abs(right - line.right) < 0.1 * line.size);
  if (flush.length > 3 && line.right - line.left > 15 * line.size && !line.monospace)
    return line.right;
  return Math.max(line.right, ...column.map((other) => other.right));
}

function continues(paragraph: Run<Line>, line: Line, edge: number, body: BodyStyle): boolean {
  const last = paragraph.at(-1)!;
  const step = (line.y - last.y) / line.size;
  const turns = line.page !== last.page || step < -1;
  // Code within a sentence is often set a little smaller.
  const tolerance = last.font === line.font ? undefined : 0.12;
  if (!sameSize(last, line, tolerance) || opensWithBullet(line.text)) return false;
  if (LEADER_TO_FIGURE.test(last.text.slice(-30))) return false;
  if (turns && (isCaption(line.text) || (line.page === last.page && overlaps(line, last))))
    return false;

  // Had the next word fitted on the last line, the break was the author's.
  const nextWord = ((line.right - line.left) * (line.text.search(/ |$/) + 1)) / line.text.length;
  const isFull = last.right + nextWord * 1.3 + line.size > edge;
  const isEnded = endsSentence(last.text);
  const runsOn = /^\p{Ll}/u.test(line.text) && !isEnded && last.monospace === line.monospace;
  // An abstract or a quotation may be set more loosely than the body.
  const ownStep = (last.y - (paragraph.at(-2)?.y ?? last.y)) / line.size;
  const leading = Math.max(body.leading, ownStep < LOOSEST_LEADING ? ownStep * 0.9 : 0, 1.1);
  const isPlainlyOne = runsOn && isFull && !line.monospace && step < LOOSEST_LEADING;
  if (!turns && step > leading * 1.18 && !isPlainlyOne) return false;
  if (!body.monospace && line.monospace && (last.monospace || isEnded)) return last.monospace;

  if (opensItem(line.text) || clauseOf(line.text)) {
    return isFull && !isEnded && !opensItem(paragraph[0].text) && /[\p{Ll},]$/u.test(last.text);
  }
  if (runsOn) return true;

  const isStyled = isEmphasised(last, body);
  if (isStyled && line.font === last.font && line.size > body.size * 1.1) return !turns;
  if (isStyled !== isEmphasised(line, body) && (isEnded || turns || !isFull)) return false;
  const hangs = paragraph.length === 1 && (opensItem(last.text) || clauseOf(last.text));
  const isIndented = line.left > last.left + 0.8 * line.size && !hangs;
  const mayRunOn = last.right > edge - line.size && !isIndented && !opensItem(paragraph[0].text);
  const isProse = last.right - last.left > NARROWEST_COLUMN * last.size;
  if (turns) return isFull && isProse && (!isEnded || mayRunOn);
  return isFull && !(isEnded && isIndented);
}

/** The paragraph that was left in mid-sentence before a footnote or caption, if `line` resumes it. */
function interrupted(paragraphs: Run<Line>[], line: Line): Run<Line> | undefined {
  if (!/^\p{Ll}/u.test(line.text)) return undefined;
  const host = paragraphs
    .slice(-MOST_INTERRUPTIONS)
    .findLast(([first]) => first.size > line.size * 0.95 && !isCaption(first.text));
  const last = host?.at(-1);
  if (!last || host === paragraphs.at(-1) || !sameSize(last, line)) return undefined;
  return endsSentence(last.text) ? undefined : host;
}
