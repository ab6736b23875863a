import type { Answer, Citation, Sentence, Support } from "selfrag";
import { isNote } from "../library/notes";
import { openSource } from "../library/source";
import { Icon } from "../ui/icon";
import { VERDICTS, within } from "../words";

const NEAREST_SHOWN = 3;

export function SentenceCard({ text, support, citations }: Sentence) {
  return (
    <div class="card sentence">
      <div class="claim">
        <p class="statement">{text}</p>
        <Verdict support={support} />
      </div>
      {citations.map((citation, index) => (
        <Quotation key={index} citation={citation} answer={text} />
      ))}
    </div>
  );
}

export function Verdict({ support }: { support: Support }) {
  return (
    <span class={`verdict ${support}`} title="The model's own verdict">
      <Icon name={support} />
      {VERDICTS[support]}
    </span>
  );
}

export function Nearest({ text, passages }: Answer) {
  return (
    <div class="card not-found">
      <p class="statement">{text}</p>
      <h3 class="note">
        {passages.length ? "The nearest passages" : "There was nothing to read."}
      </h3>
      {passages.slice(0, NEAREST_SHOWN).map((passage, index) => (
        <Quotation key={index} citation={{ ...passage, quote: passage.text }} />
      ))}
    </div>
  );
}

function Quotation({ citation, answer = "" }: { citation: Citation; answer?: string }) {
  const place = within(citation);
  return (
    <figure>
      <blockquote>{marked(citation.quote, answer)}</blockquote>
      <figcaption>
        <button class="link" title="Open the source" onClick={() => openSource(citation)}>
          <cite>{citation.source}</cite>
          {place && ` · ${place}`}
        </button>
        {isNote({ id: citation.document }) && <span class="tag generated">Generated</span>}
      </figcaption>
    </figure>
  );
}

/** Highlights the answer where it is a part of the quote. */
function marked(quote: string, answer: string) {
  const span = answer.replace(/\.$/, "");
  const { index } =
    new RegExp(`(?<!\\w)${span.replace(/\W/g, "\\$&")}(?!\\w)`, "i").exec(quote) ?? {};
  if (index === undefined || !span || span.length + 1 >= quote.length) return quote;
  const end = index + span.length;
  return [quote.slice(0, index), <mark>{quote.slice(index, end)}</mark>, quote.slice(end)];
}
