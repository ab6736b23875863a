import type { Unread } from "../document";

/** In English Metric Units: 10 cm square, so that a scan counts and a logo does not. */
const LARGE_PICTURE_AREA = 3_600_000 ** 2;

export function isLargePicture(size: Record<string, string> | undefined): boolean {
  return Number(size?.cx) * Number(size?.cy) > LARGE_PICTURE_AREA;
}

export const PICTURE_NOT_READ =
  "text in a picture is not read here. Save the picture, and add it by itself.";
const HIDDEN = "it is hidden. Unhide it to have it read.";
const REASONS = {
  "large picture": "text in a picture is not read here. Save the file as PDF, and add that.",
  "embedded object": "it is another program's. Add its own file, or save this one as PDF.",
  "formula with no value": "the file holds no result for it. Open the file and save it again.",
  "check box with no state": "the file does not say if it is ticked. Save it as DOCX or ODT.",
  "hidden column": HIDDEN,
  "hidden row": HIDDEN,
};

/** Counts what is left out, to report each kind once. */
export class Omissions {
  private readonly counts = new Map<keyof typeof REASONS, number>();

  add(kind: keyof typeof REASONS): void {
    this.counts.set(kind, (this.counts.get(kind) ?? 0) + 1);
  }

  /** `place` is such as `slide 3`. */
  unread(place?: string): Unread[] {
    return [...this.counts].map(([kind, count]) => {
      const what = count === 1 ? kind : kind.replace(/(x)?(?= with)|$/, (x) => (x ? "xes" : "s"));
      return { part: `${count} ${what}${place ? ` in ${place}` : ""}`, reason: REASONS[kind] };
    });
  }
}

export function hidden(part: string): Unread {
  return { part, reason: HIDDEN };
}
