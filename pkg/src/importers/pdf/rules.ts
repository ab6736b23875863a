import type { Path } from "./drawing";
import { boundsOf, heightOf, type Rect, widthOf } from "./geometry";

/** In points. */
const THICKEST = 3;
const WIDEST_BREAK = 1.5;

export const isLevel = (rule: Rect) => rule.top === rule.bottom;

/** The level and upright lines among a page's shapes, without thickness, and with their pieces joined. */
export function rulesOf(paths: (Path & Rect)[]): Rect[] {
  const strips = paths.flatMap((path): Rect[] => {
    if (path.stroke === undefined) return path.curves === 0 ? [path] : [];
    if (path.curves > 0 || path.stroke > THICKEST) return [];
    const corners = path.closed ? [...path.points, ...path.points.slice(0, 1)] : path.points;
    return corners.slice(1).map((corner, i) => boundsOf([corners[i]!, corner]));
  });
  return [...levelOf(strips), ...levelOf(strips.map(transposed)).map(transposed)];
}

function levelOf(strips: Rect[]): Rect[] {
  const level = strips
    .filter((strip) => heightOf(strip) <= THICKEST && widthOf(strip) > 2 * heightOf(strip))
    .map(({ left, right, top, bottom }) => ({ left, right, y: Math.round(top + bottom) / 2 }))
    .sort((a, b) => a.y - b.y || a.left - b.left);
  const joined: Rect[] = [];
  for (const { left, right, y } of level) {
    const last = joined.at(-1);
    if (last?.top === y && left <= last.right + WIDEST_BREAK)
      last.right = Math.max(last.right, right);
    else joined.push({ left, right, top: y, bottom: y });
  }
  return joined;
}

function transposed({ left, right, top, bottom }: Rect): Rect {
  return { left: top, right: bottom, top: left, bottom: right };
}
