import type { Unread } from "../document";
import { NO_TEXT, withOcr } from "../ocr/ocr";
import type { Pace } from "../pace";
import type { TypedPage } from "./page";
import { placed } from "./place";

/** Adds what OCR finds to the pages that need it. Typed text stays as it is. */
export async function withScansRead(pages: TypedPage[], pdf: Uint8Array, pace: Pace) {
  const scans = pages.filter((page) => page.needsOcr);
  const read = new Map<TypedPage, TypedPage>();
  const unread: Unread[] = [];
  if (scans.length === 0) return { pages, unread };
  await withOcr(pace, pdf, async (recognise) => {
    for (const [done, page] of scans.entries()) {
      await pace(done, scans.length);
      const found = await recognise({ page: page.number, withText: page.needsOcr === "garbled" });
      const isEmpty = found.spans.length + page.spans.length === 0;
      const reason = found.fault ?? (isEmpty && NO_TEXT);
      if (reason) unread.push({ part: `page ${page.number}`, reason });
      if (found.spans.length === 0) continue;
      read.set(page, { ...page, height: found.height, spans: placed(found.spans, page.spans) });
    }
    await pace(scans.length, scans.length);
  });
  return { pages: pages.map((page) => read.get(page) ?? page), unread };
}
