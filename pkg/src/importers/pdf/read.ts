import { getDocument, type PDFDocumentProxy } from "unpdf/pdfjs";
import { SelfRagError } from "../../error";
import { tidy } from "../blocks";
import type { ImportedDocument, SourceFile } from "../document";
import { MAX_PDF_PAGES, overLimit } from "../limits";
import type { Pace } from "../pace";
import { layOut } from "./layout";
import { type Page, readPage } from "./page";

/** What programs put in the title field when the author left it alone. */
const NO_TITLE =
  /^(untitled|microsoft word|powerpoint presentation|about:|document\d*$)|\.\w{3,4}$/i;

export async function read({ bytes }: SourceFile, pace: Pace): Promise<ImportedDocument> {
  const task = getDocument({
    // pdf.js detaches the buffer that it is given.
    data: new Uint8Array(bytes),
    verbosity: 0,
    isEvalSupported: false,
    useSystemFonts: true,
  });
  try {
    const pdf = await task.promise;
    const blocks = await layOut(await readPages(pdf, pace), pace);
    if (blocks.length === 0) throw needsOcr("it has no text, as with a scan");
    const title = await titleOf(pdf);
    return { ...(title && { title }), blocks };
  } catch (error) {
    if ((error as Error | undefined)?.name !== "PasswordException") throw error;
    throw new SelfRagError(
      "unreadable_file",
      "it is locked with a password. Save a copy without it.",
    );
  } finally {
    await task.destroy();
  }
}

async function readPages(pdf: PDFDocumentProxy, pace: Pace): Promise<Page[]> {
  if (pdf.numPages > MAX_PDF_PAGES) throw overLimit(MAX_PDF_PAGES, "pages");
  const pages: Page[] = [];
  for (let number = 1; number <= pdf.numPages; number++) {
    pages.push(await readPage(await pdf.getPage(number)));
    await pace(number, pdf.numPages);
  }
  const text = pages.flatMap(({ spans }) => spans.map((span) => span.text)).join("");
  if (text.replace(/[\p{Cc}\p{Co}\uFFFD]/gu, "").length < text.length * 0.7) {
    throw needsOcr("its fonts do not say which letters they draw");
  }
  return pages;
}

async function titleOf(pdf: PDFDocumentProxy): Promise<string | undefined> {
  const { Title } = (await pdf.getMetadata()).info as { Title?: unknown };
  const title = typeof Title === "string" ? tidy(Title) : "";
  return NO_TITLE.test(title) ? undefined : title;
}

function needsOcr(reason: string): SelfRagError {
  return new SelfRagError("unreadable_file", `${reason}. Run OCR on it and add the result.`);
}
