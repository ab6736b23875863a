import { onOneBaseline, overlaps } from "./geometry";
import { type Line, linesOf } from "./lines";

/** With more, a page is a map or a chart. */
const MOST_LINES = 3000;

/**
 * The order of drawing is kept, except that a line comes before those that lie under it. Spreadsheets
 * draw merged cells last, and layout programs whatever was added last.
 */
export function inReadingOrder(lines: Line[]): Line[] {
  const [first] = lines;
  if (!first || lines.length > MOST_LINES) return lines;
  const isOver = (a: Line, b: Line) => a.y < b.y - 0.7 * Math.max(a.size, b.size) && overlaps(a, b);
  const ordered: Line[] = [];
  let next = 0;
  for (const line of lines) {
    const under = ordered.findIndex((other) => isOver(line, other));
    const over = ordered.findLastIndex((other) => isOver(other, line));
    next = Math.min(Math.max(next, over + 1), under < 0 ? Infinity : under);
    const isRightOfIt = (other?: Line) =>
      other && onOneBaseline(other, line) && other.left > line.right;
    // A label may be drawn after its value, or long before it.
    const waiting = ordered[next];
    if (waiting && onOneBaseline(waiting, line) && waiting.right < line.left) next++;
    const isLabel = next > over + 1 && isRightOfIt(ordered[next - 1]);
    ordered.splice(next++ - Number(Boolean(isLabel)), 0, line);
  }
  return linesOf(
    ordered.flatMap((line) => line.spans),
    first.page,
  );
}
