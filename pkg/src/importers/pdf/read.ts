import { getDocument, type PDFDocumentProxy } from "unpdf/pdfjs";
import { messageOf } from "../../error";
import { tidy } from "../blocks";
import type { ImportedDocument, SourceFile, Unread } from "../document";
import { lockedWithPassword } from "../faults";
import { MAX_PDF_PAGES, overLimit } from "../limits";
import type { Pace } from "../pace";
import { CharacterMaps } from "./character-maps";
import { takeDamage } from "./damage";
import type { Page } from "./geometry";
import { layOut } from "./layout";
import { completed, readPage, type TypedPage } from "./page";
import { unreadPictures } from "./pictures";
import { withScansRead } from "./scans";
import { withUnpackingLimit } from "./unpacking";

// pdf.js loads no font without it, and Node 20 has none.
if (!("transferToFixedLength" in ArrayBuffer.prototype)) {
  const value = function (this: ArrayBuffer, length: number) {
    return this.slice(0, length);
  };
  Object.defineProperty(ArrayBuffer.prototype, "transferToFixedLength", { value, writable: true });
}

interface Typed {
  title?: string;
  pages: TypedPage[];
  unread: Unread[];
}

export async function read({ bytes }: SourceFile, pace: Pace): Promise<ImportedDocument> {
  const typed = await withUnpackingLimit(bytes.length, (check) => readTyped(bytes, pace, check));
  const scans = await withScansRead(typed.pages, bytes, pace);
  const pages: Page[] = scans.pages.map(completed);
  const blocks = await layOut(pages, pace);
  const unread = [...typed.unread, ...scans.unread, ...unreadPictures(typed.pages)];
  return { title: typed.title, blocks, unread };
}

/** `check` throws once the file has unpacked too much. */
async function readTyped(bytes: Uint8Array, pace: Pace, check: () => void): Promise<Typed> {
  const maps = new CharacterMaps();
  const task = getDocument({
    // pdf.js detaches the buffer that it is given.
    data: new Uint8Array(bytes),
    verbosity: 0,
    isEvalSupported: false,
    useSystemFonts: true,
    disableFontFace: true,
    useWasm: false,
    maxImageSize: 0,
    BinaryDataFactory: maps.factory,
  });
  try {
    return await readPages(await task.promise, async (...progress) => {
      check();
      maps.check();
      await pace(...progress);
    });
  } catch (error) {
    check();
    throw (error as Error | undefined)?.name === "PasswordException" ? lockedWithPassword() : error;
  } finally {
    await task.destroy();
  }
}

async function readPages(pdf: PDFDocumentProxy, pace: Pace): Promise<Typed> {
  if (pdf.numPages > MAX_PDF_PAGES) throw overLimit(MAX_PDF_PAGES, "pages");
  const info = (await pdf.getMetadata()).info as Record<string, unknown>;
  const layers = await pdf.getOptionalContentConfig();
  const [pages, unread]: [TypedPage[], Unread[]] = [[], await outsidePages(pdf, info)];
  const seen = new Set<string>();
  for (let number = 1; number <= pdf.numPages; number++) {
    const skip = (reason: string) => unread.push({ part: `page ${number}`, reason });
    try {
      takeDamage();
      const page = await readPage(await pdf.getPage(number), (layer) => layers.isVisible(layer));
      if (takeDamage()) skip("part of it is damaged. Save or download the file again.");
      else if (page.hasGaps)
        skip("some letters are missing, as their font does not say what they are.");
      // A stamp in the margin is on every page.
      pages.push({
        ...page,
        comments: page.comments.filter((text) => !seen.has(text) && seen.add(text)),
      });
    } catch (error) {
      skip(`it is damaged (${messageOf(error)}). Save or download the file again.`);
    }
    await pace(number, pdf.numPages);
  }
  return { title: typeof info.Title === "string" ? tidy(info.Title) : undefined, pages, unread };
}

async function outsidePages(
  pdf: PDFDocumentProxy,
  info: Record<string, unknown>,
): Promise<Unread[]> {
  if (info.IsCollectionPresent) {
    return [
      { part: "the files in the portfolio", reason: "they are not pages. Add each by itself." },
    ];
  }
  if (info.IsXFAPresent && !info.IsAcroFormPresent) {
    return [
      { part: "the XFA form", reason: "only Adobe's programs show it. Print it to a PDF there." },
    ];
  }
  const files: Record<string, { filename: string }> | null = await pdf.getAttachments();
  return Object.values(files ?? {}).map(({ filename }) => ({
    part: `attachment ${tidy(filename)}`,
    reason: "it is not a page. Save it from the PDF, and add it by itself.",
  }));
}
