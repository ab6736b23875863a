import {
  type Answer,
  DOUBTS,
  type Layout,
  nearest,
  NEXT_STEP,
  type Point,
  type Quote,
  type Sentence,
} from "selfrag";
import { marked, whole } from "../../pkg/src/presentation/layout";
import { GUESS, listed, noAnswerFor, rowsQuoted } from "../../pkg/src/presentation/wording";
import { session } from "../library/session";
import { isNote } from "../library/standing";
import { openSource } from "../source/source";
import { within } from "../source/within";
import { Icon } from "../ui/icon";
import { labelOf, percent } from "../words";
import { stalenessOf } from "./staleness";

interface Staleness {
  /** As in its turn. */
  outdated?: string[];
}

/** An answer's sentences. Unsure ones are never stated: the doubt and the sources lead. */
export function AnswerCard({ layout, outdated }: { layout: Layout } & Staleness) {
  const { doubts, points, unanswered } = layout;
  const [first] = points;
  if (!first) return null;
  const citations = points.flatMap(({ sentence }) => sentence.citations);
  const doubted: Sentence = { ...first.sentence, sure: false, support: "partial", citations };
  const confidence = points.length === 1 ? doubted.confidence : 0;
  return (
    <div class={doubts.length > 0 ? "card sentence unsure" : "card sentence"}>
      {doubts.length > 0 && (
        <div class="claim">
          <p class="doubt">{doubts.map((it) => DOUBTS[it]).join("\n")}</p>
          <Verdict sentence={{ ...doubted, confidence }} outdated={outdated} />
        </div>
      )}
      {points.map((point, index) => (
        <PointView key={index} point={point} outdated={outdated} />
      ))}
      {unanswered.length > 0 && <p class="remark">{noAnswerFor(listed(unanswered))}</p>}
    </div>
  );
}

/** A claim that was checked. */
export function StatementCard({ sentence }: { sentence: Sentence }) {
  const quotes = sentence.citations.map((it) => marked(it, sentence.text));
  return (
    <div class="card sentence">
      <PointView point={{ sentence, statement: sentence.text, hasVerdict: true, quotes }} />
    </div>
  );
}

function PointView({ point, outdated }: { point: Point } & Staleness) {
  const { sentence, label, statement, isLong, hasVerdict, quotes, foldedRows, guess } = point;
  // A section that spans passages is named once.
  const cited = quotes.filter((it, at) => wordsOf(it) || !isSamePlace(it, quotes[at - 1]));
  const quotations = cited.map((quote, index) => <Quotation key={index} quote={quote} />);
  return (
    <div class="point">
      {label && <h3>{label}</h3>}
      {statement && (
        <div class="claim">
          <p class={isLong ? "statement long" : "statement"}>{statement}</p>
          {hasVerdict && <Verdict sentence={sentence} outdated={outdated} />}
        </div>
      )}
      {sentence.finding === "unstated" && cited.length > 0 && <p class="note">The nearest text:</p>}
      {foldedRows ? (
        <details class="fold">
          <summary>
            {rowsQuoted(quotes.length, foldedRows)} · {quotes[0]?.citation.source}
          </summary>
          <div class="point">{quotations}</div>
        </details>
      ) : (
        quotations
      )}
      {guess && (
        <p class="note guess">
          {GUESS} {guess}
        </p>
      )}
    </div>
  );
}

function wordsOf({ before, candidate, after }: Quote): string {
  return before + candidate + after;
}

function isSamePlace({ citation }: Quote, other?: Quote): boolean {
  return citation.source === other?.citation.source && within(citation) === within(other.citation);
}

function Verdict({ sentence, outdated }: { sentence: Sentence } & Staleness) {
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
        <Quotation key={index} quote={whole({ ...passage, quote: passage.text })} />
      ))}
    </div>
  );
}

function Quotation({ quote }: { quote: Quote }) {
  const { citation, before, candidate, after } = quote;
  const place = within(citation);
  return (
    <figure>
      {wordsOf(quote) && (
        <blockquote>
          {before}
          {candidate && <mark>{candidate}</mark>}
          {after}
        </blockquote>
      )}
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
