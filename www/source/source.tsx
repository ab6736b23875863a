/** A document, at the place that is cited. */
import { signal, useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Passage } from "selfrag";
import { libraryId } from "../library/libraries";
import { findOriginal, isPdf } from "../library/originals";
import { whenOpen } from "../library/session";
import { documentsById, isNote } from "../library/standing";
import { Dialog } from "../ui/dialog";
import { saveFile } from "../ui/save-file";
import { messageOf } from "../words";
import { locate, type Target } from "./locate";
import { PdfPage } from "./pdf-page";
import { Text } from "./text";

/** The most that one search gives. */
const MAX_PASSAGES = 1000;
/** Marks its entry in the browser's history, so that Back closes it. */
const ENTRY = "source";

const target = signal<Target>();

addEventListener("popstate", () => (target.value = undefined));
libraryId.subscribe(closeSource);

export function openSource(wanted: Target): void {
  if (history.state !== ENTRY) history.pushState(ENTRY, "");
  target.value = wanted;
}

function closeSource(): void {
  if (target.value && history.state === ENTRY) history.back();
  target.value = undefined;
}

export function Source() {
  return target.value ? <SourceDialog {...target.value} /> : null;
}

interface Found {
  passages: Passage[];
  original?: Blob;
  pdf?: Blob;
}

function SourceDialog(cited: Target) {
  const found = useSignal<Found | string>("Opening…");
  useEffect(() => {
    const closing = new AbortController();
    read(cited, closing.signal).then(
      (it) => (found.value = it),
      (error) => (found.value = messageOf(error)),
    );
    return () => closing.abort();
  }, []);

  return (
    <Dialog class="source" title={cited.source} onClose={closeSource}>
      {isNote({ id: cited.document }) && (
        <p class="note">
          <span class="tag generated">Generated</span> An earlier answer of the model, kept as a
          note.
        </p>
      )}
      {cited.ocr && (
        <p class="note">
          <span class="tag ocr">Read by OCR</span> The text was recognised in a picture, and may be
          misread.
        </p>
      )}
      {typeof found.value === "string" ? (
        <div class="text">
          <p class="note" role="status">
            {found.value}
          </p>
          {cited.quote && <blockquote>{cited.quote}</blockquote>}
        </div>
      ) : (
        <Contents {...found.value} cited={cited} />
      )}
    </Dialog>
  );
}

/** A search of one document, for as many passages as it has, gives all of its text. */
async function read({ document, source, quote }: Target, signal: AbortSignal): Promise<Found> {
  const { rag, library } = await whenOpen(signal);
  const info = documentsById.value.get(document);
  const options = { k: MAX_PASSAGES, filter: { document }, signal };
  const [{ passages }, original] = await Promise.all([
    rag.search(quote ?? source, options),
    info && findOriginal(library, info).catch(() => undefined),
  ]);
  if (passages.length === 0) throw new Error("It is no longer in the library.");
  const pdf = original && (await isPdf(original)) ? original : undefined;
  return { passages: passages.sort((a, b) => a.start - b.start), original, pdf };
}

function Contents({ passages, original, pdf, cited }: Found & { cited: Target }) {
  const hit = locate(passages, cited);
  const page = passages[hit?.index ?? 0]?.page ?? 1;
  const isPage = useSignal(Boolean(pdf && hit));
  const failure = useSignal("");
  function giveUp(reason: string) {
    failure.value = `The page cannot be drawn, so here is its text: ${reason}.`;
    isPage.value = false;
  }
  return (
    <>
      {original && !isNote({ id: cited.document }) && (
        <div class="row">
          {pdf && (
            <div class="buttons tabs">
              <button aria-pressed={isPage.value} onClick={() => (isPage.value = true)}>
                Page
              </button>
              <button aria-pressed={!isPage.value} onClick={() => (isPage.value = false)}>
                Text
              </button>
            </div>
          )}
          {pdf ? (
            <PdfLink file={pdf} page={page} />
          ) : (
            <button class="link" onClick={() => saveOriginal(cited.source, original)}>
              Save the original file
            </button>
          )}
        </div>
      )}
      {failure.value && !isPage.value && <p class="remark">{failure.value}</p>}
      {cited.quote && !hit && (
        <p class="error">The document has changed, and no longer says: “{cited.quote}”</p>
      )}
      {pdf && isPage.value ? (
        <PdfPage
          file={pdf}
          page={page}
          quote={hit && cited.quote}
          before={hit?.before}
          onFail={giveUp}
        />
      ) : (
        <Text passages={passages} hit={hit} document={cited.document} />
      )}
    </>
  );
}

function PdfLink({ file, page }: { file: Blob; page: number }) {
  const url = useSignal("");
  useEffect(() => {
    // With this type a browser never runs the file as a page.
    url.value = URL.createObjectURL(new Blob([file], { type: "application/pdf" }));
    return () => URL.revokeObjectURL(url.value);
  }, [file]);
  return (
    <a href={`${url.value}#page=${page}`} target="_blank" rel="noopener">
      Open the PDF at page {page}
    </a>
  );
}

function saveOriginal(source: string, file: Blob): void {
  saveFile(source.replace(/.*\//, ""), new Blob([file], { type: "application/octet-stream" }));
}
