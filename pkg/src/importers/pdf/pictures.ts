/** Pictures among typed text, which OCR does not read. Any of them may be a pasted scan. */
import type { Unread } from "../document";
import { PICTURE_NOT_READ } from "../office/unread";
import { heightOf, holds, type Rect, type Span, widthOf } from "./geometry";

/** In points: 10 cm square, as in an office file, so that a scan counts and a logo does not. */
const LARGE_AREA = 283.5 ** 2;
/** A picture under more letters than its labels would have is the page's background. */
const LABEL_LETTERS = 100;

export function hasLargePicture(pictures: Rect[], letters: Span[]): boolean {
  return pictures.some((picture) => {
    if (widthOf(picture) * heightOf(picture) <= LARGE_AREA) return false;
    const upon = letters.filter(({ left, y }) => holds(picture, left, y));
    return upon.length < LABEL_LETTERS && !upon.some(({ ocr }) => ocr);
  });
}

/** One entry for the file, since a report may have a figure on every page. */
export function unreadPictures(pages: { number: number; hasUnreadPicture: boolean }[]): Unread[] {
  const numbers = pages.filter((page) => page.hasUnreadPicture).map(({ number }) => number);
  if (numbers.length === 0) return [];
  const what = numbers.length > 1 ? "large pictures on pages" : "a large picture on page";
  return [{ part: `${what} ${numbers.join(", ")}`, reason: PICTURE_NOT_READ }];
}
