import { imageMeta } from "image-meta";
import { SelfRagError } from "../../error";
import type { ImportedDocument, SourceFile } from "../document";
import { MAX_PICTURE_PIXELS } from "../limits";
import type { Pace } from "../pace";
import { layOut } from "../pdf/layout";
import { NO_TEXT, withOcr } from "./ocr";

/** A PNG or JPEG picture of a page. */
export async function read({ bytes }: SourceFile, pace: Pace): Promise<ImportedDocument> {
  const { width, height, type, orientation = 1 } = imageMeta(bytes);
  if (type !== "png" && type !== "jpg") {
    const message = `it is a picture in ${type?.toUpperCase()} format. Save it as PNG or JPEG.`;
    throw new SelfRagError("unsupported_file", message);
  }
  if (width * height > MAX_PICTURE_PIXELS) {
    const limit = `${MAX_PICTURE_PIXELS / 1e6} megapixels`;
    throw new SelfRagError("too_large", `it is over the limit of ${limit}. Save it smaller.`);
  }
  await pace(0, 1);
  const job = {
    picture: bytes,
    width,
    height,
    orientation: orientation >= 1 && orientation <= 8 ? orientation : 1,
  };
  const { fault, ...found } = await withOcr(pace, undefined, (recognise) => recognise(job));
  const blocks = await layOut([{ number: 1, ...found, rules: [], comments: [] }], pace);
  await pace(1, 1);
  if (blocks.length === 0) throw new SelfRagError("unreadable_file", fault ?? NO_TEXT);
  return { blocks, unread: fault ? [{ part: "page 1", reason: fault }] : [] };
}
