import { imageMeta } from "image-meta";
import type { Unread } from "../document";
import { PICTURE_NOT_READ } from "../office/unread";

/** 10 cm square on a screen, the size from which an office file's picture is reported. */
const LARGEST_LOGO_PIXELS = 378 ** 2;
/** Of a picture whose size cannot be told. */
const LARGEST_LOGO_BYTES = 10_000;
/** Banners are lower and lighter. They are in every mail of a sender, and OCR takes seconds. */
const PAGE = { height: 600, bytes: 100_000 };

/** Of a picture that a mail's body draws: a logo is dropped, a figure reported, and a page read. */
export function drawnAs(picture: Uint8Array): "logo" | "figure" | "page" {
  if (picture.length > PAGE.bytes) return "page";
  try {
    const { width, height } = imageMeta(picture);
    if (width * height <= LARGEST_LOGO_PIXELS) return "logo";
    return height >= PAGE.height ? "page" : "figure";
  } catch {
    return picture.length <= LARGEST_LOGO_BYTES ? "logo" : "figure";
  }
}

export function unreadFigures(count: number, of: string): Unread[] {
  const part = `${count} large picture${count === 1 ? "" : "s"}${of}`;
  return count > 0 ? [{ part, reason: PICTURE_NOT_READ }] : [];
}
