import { signal, useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Citation, Passage } from "selfrag";
import { documents, whenOpen } from "../model/session";
import { Dialog } from "../ui/dialog";
import { count, messageOf } from "../words";
import { findOriginal } from "./contents";
import { library } from "./libraries";
import { isNote } from "./notes";

/** The most that one search gives. */
const MAX_PASSAGES = 1000;
/** How many passages are drawn on each side of the quote, and then at each request for more. */
const STRETCH = 30;

type Target = Pick<Citation, "document" | "source"> & Partial<Citation>;

const target = signal<Target>();

export function openSource(wanted: Target): void {
  target.value = wanted;
}

/** A document's stored text, at the quote. */
export function Source() {
  return target.value ? <SourceDialog {...target.value} /> : null;
}

function SourceDialog(cited: Target) {
  const { document, source, quote, page } = cited;
  const found = useSignal<Passage[] | string>("Opening…");
  const original = useSignal<string | undefined>(undefined);

  useEffect(() => {
    const closing = new AbortController();
    readPassages(cited, closing.signal).then(
      (passages) => (found.value = passages.length ? passages : "It is no longer in the library."),
      (error) => (found.value = messageOf(error)),
    );
    findOriginal(library.value.id, document).then(
      (file) => (original.value = file && URL.createObjectURL(file)),
      () => undefined,
    );
    return () => {
      closing.abort();
      if (original.value) URL.revokeObjectURL(original.value);
    };
  }, []);

  return (
    <Dialog class="source" title={source} onClose={() => (target.value = undefined)}>
      {isNote({ id: document }) && (
        <p class="note">
          <span class="tag generated">Generated</span> An earlier answer of the model, kept as a
          note.
        </p>
      )}
      {original.value && (
        <a href={`${original.value}#page=${page ?? 1}`} target="_blank" rel="noopener">
          Open the PDF{page && ` at page ${page}`}
        </a>
      )}
      {typeof found.value === "string" ? (
        <div class="text">
          <p class="note" role="status">
            {found.value}
          </p>
          {quote && <blockquote>{quote}</blockquote>}
        </div>
      ) : (
        <Text passages={found.value} cited={cited} />
      )}
    </Dialog>
  );
}

/** A search of one document, for as many passages as it has, gives all of its text. */
async function readPassages({ document, source, quote }: Target, signal: AbortSignal) {
  const { rag } = await whenOpen(signal);
  const options = { k: MAX_PASSAGES, filter: { document }, signal };
  const { passages } = await rag.search(quote ?? source, options);
  return passages.sort((a, b) => a.start - b.start);
}

function Text({ passages, cited }: { passages: Passage[]; cited: Target }) {
  const hit = locate(passages, cited);
  const first = useSignal(Math.max(0, (hit?.index ?? 0) - STRETCH));
  const last = useSignal((hit?.index ?? 0) + STRETCH);
  const mark = useRef<HTMLElement>(null);
  useLayoutEffect(() => mark.current?.scrollIntoView({ block: "center" }), []);
  const total = documents.value.find(({ id }) => id === cited.document)?.passages ?? 0;

  return (
    <>
      {cited.quote && !hit && (
        <p class="error">The document has changed, and no longer says: “{cited.quote}”</p>
      )}
      {total > passages.length && (
        <p class="note">
          Of its {count(total, "passage")}, these are the {passages.length} closest in meaning.
        </p>
      )}
      <div class="text" tabIndex={0} role="region" aria-label="The document's text">
        {first.value > 0 && (
          <button onClick={() => (first.value = Math.max(0, first.value - STRETCH))}>
            Show earlier
          </button>
        )}
        {passages.slice(first.value, last.value).map(({ page, heading, start, text }, offset) => {
          const index = first.value + offset;
          const before = offset > 0 ? passages[index - 1] : undefined;
          return (
            <div key={start}>
              {page !== before?.page && page && <p class="folio">Page {page}</p>}
              {heading !== before?.heading && heading && <h3>{heading.split(" > ").at(-1)}</h3>}
              {index === hit?.index ? (
                <p>
                  {text.slice(0, hit.from)}
                  <mark ref={mark}>{text.slice(hit.from, hit.to)}</mark>
                  {text.slice(hit.to)}
                </p>
              ) : (
                <p>{text}</p>
              )}
            </div>
          );
        })}
        {last.value < passages.length && (
          <button onClick={() => (last.value += STRETCH)}>Show more</button>
        )}
      </div>
    </>
  );
}

/** By its offsets, or else by its words, since the document may have been replaced. */
function locate(passages: Passage[], { quote, start = 0 }: Target) {
  if (!quote) return undefined;
  const hits = passages.map((passage, index) => {
    const offset = start - passage.start;
    const isExact = offset >= 0 && passage.text.startsWith(quote, offset);
    const from = isExact ? offset : passage.text.indexOf(quote);
    return { index, isExact, from, to: from + quote.length };
  });
  return hits.find(({ isExact }) => isExact) ?? hits.find(({ from }) => from >= 0);
}
