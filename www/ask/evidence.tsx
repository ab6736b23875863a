import type { ComponentChildren } from "preact";
import {
  type Answer,
  type Citation,
  inPassage,
  nearest,
  NEXT_STEP,
  type Sentence,
  UNSURE,
} from "selfrag";
import { session } from "../library/session";
import { isNote } from "../library/standing";
import { openSource } from "../source/source";
import { within } from "../source/within";
import { Icon } from "../ui/icon";
import { labelOf, percent } from "../words";
import { stalenessOf } from "./staleness";

interface Props {
  sentence: Sentence;
  /** Those that were read. Until the answer is whole, only the quotes are known. */
  passages?: Answer["passages"];
  outdated?: string[];
}

/** A sentence of an answer. An unsure one is never stated: its passage leads. */
export function AnswerCard(props: Props) {
  const { sentence, passages = [], outdated } = props;
  const { sure, support, citations, text } = sentence;
  const [first, ...others] = citations;
  if (sure || support === "unchecked" || !first) return <StatementCard {...props} />;
  const { before, candidate, after } = inPassage({ passages }, sentence);
  return (
    <div class="card sentence unsure">
      <div class="claim">
        <p class="doubt">{UNSURE}</p>
        <Verdict sentence={sentence} outdated={outdated} />
      </div>
      <Quotation citation={first}>
        {before}
        <mark>{candidate}</mark>
        {after}
      </Quotation>
      {others.map((citation, index) => (
        <Quotation key={index} citation={citation} />
      ))}
      <p class="note guess">Unconfirmed guess: {text}</p>
    </div>
  );
}

/** A sure sentence, or a claim that was checked. */
export function StatementCard({ sentence, outdated }: Props) {
  const { text, citations, finding } = sentence;
  return (
    <div class="card sentence">
      <div class="claim">
        <p class="statement">{text}</p>
        <Verdict sentence={sentence} outdated={outdated} />
      </div>
      {finding === "unstated" && citations.length > 0 && <p class="note">The nearest text:</p>}
      {citations.map((citation, index) => {
        const { before, candidate, after } = inPassage(
          { passages: [] },
          { ...sentence, citations: [citation] },
        );
        const isPart = before || after.length > 1;
        return (
          <Quotation key={index} citation={citation}>
            {isPart ? [before, <mark>{candidate}</mark>, after] : citation.quote}
          </Quotation>
        );
      })}
    </div>
  );
}

function Verdict({ sentence, outdated }: Props) {
  const staleness = stalenessOf(sentence, outdated);
  if (staleness) return <span class="verdict stale">{staleness}</span>;
  const look = lookOf(sentence);
  // A tick waits until the library is open, and its source is known to be unchanged.
  if (look === "full" && !session.value) return null;
  const chance = sentence.confidence > 0 && !sentence.finding && percent(sentence.confidence);
  return (
    <span
      class={`verdict ${look}`}
      title={chance ? `Right about ${chance} of the time` : undefined}
    >
      <Icon name={look} />
      {labelOf(sentence)}
    </span>
  );
}

function lookOf({ finding, sure, support }: Sentence) {
  if (finding === "unstated" || support === "unchecked") return "unchecked";
  if (finding === "contradicted" || support === "none") return "none";
  return sure ? "full" : "unsure";
}

export function Decline({ answer }: { answer: Answer }) {
  const passages = nearest(answer);
  return (
    <div class="card not-found">
      <p class="statement">{answer.text}</p>
      {!answer.reason && <p class="next-step">{NEXT_STEP}</p>}
      {passages.length > 0 && <h3 class="note">The nearest passages</h3>}
      {passages.map((passage, index) => (
        <Quotation key={index} citation={{ ...passage, quote: passage.text }} />
      ))}
    </div>
  );
}

function Quotation({ citation, children }: { citation: Citation; children?: ComponentChildren }) {
  const place = within(citation);
  return (
    <figure>
      <blockquote>{children ?? citation.quote}</blockquote>
      <figcaption>
        <button class="link" title="Open the source" onClick={() => openSource(citation)}>
          <cite>{citation.source}</cite>
          {place && ` · ${place}`}
        </button>
        {isNote({ id: citation.document }) && <span class="tag generated">Generated</span>}
        {citation.ocr && (
          <span class="tag ocr" title="Recognised in a picture, so check it against the page">
            Read by OCR
          </span>
        )}
      </figcaption>
    </figure>
  );
}
