import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Passage } from "selfrag";
import { documentsById } from "../library/standing";
import { count } from "../words";
import type { Hit } from "./locate";
import { continuesTable, type Table, tableOf } from "./rows";

/** How many passages are drawn on each side of the quote, and then at each request for more. */
const STRETCH = 30;

type Run = [Passage, ...Passage[]];

/** A document's stored text, at the quote. */
export function Text({
  passages,
  hit,
  document,
}: {
  passages: Passage[];
  hit?: Hit;
  document: string;
}) {
  const first = useSignal(Math.max(0, (hit?.index ?? 0) - STRETCH));
  const last = useSignal((hit?.index ?? 0) + STRETCH);
  const region = useRef<HTMLDivElement>(null);
  useLayoutEffect(
    () => region.current?.querySelector("mark")?.scrollIntoView({ block: "center" }),
    [],
  );
  const total = documentsById.value.get(document)?.passages ?? 0;
  const cited = hit && passages[hit.index];
  const runs = runsOf(passages.slice(first.value, last.value));

  return (
    <>
      {total > passages.length && (
        <p class="note">
          Of its {count(total, "passage")}, these are the {passages.length} closest in meaning.
        </p>
      )}
      <div class="text" tabIndex={0} role="region" aria-label="The document's text" ref={region}>
        {first.value > 0 && (
          <button onClick={() => (first.value = Math.max(0, first.value - STRETCH))}>
            Show earlier
          </button>
        )}
        {runs.map((run, index) => {
          const [{ page, heading, start, row }] = run;
          const before = runs[index - 1]?.[0];
          const table = row && tableOf(run.map(({ text }) => text));
          return (
            <div key={start}>
              {page !== before?.page && page && <p class="folio">Page {page}</p>}
              {heading !== before?.heading && heading && <h3>{heading.split(" > ").at(-1)}</h3>}
              {table ? (
                <Rows {...table} marked={run.findIndex((it) => it === cited)} />
              ) : (
                run.map((it) => (
                  <Prose key={it.start} text={it.text} hit={it === cited ? hit : undefined} />
                ))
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

/** The rows of one table make one run, and any other passage is a run by itself. */
function runsOf(passages: Passage[]): Run[] {
  const runs: Run[] = [];
  for (const next of passages) {
    const previous = runs.at(-1)?.at(-1);
    const isBeside = previous?.page === next.page && previous?.heading === next.heading;
    if (previous?.row && next.row && isBeside && continuesTable(previous.text, next.text)) {
      runs.at(-1)!.push(next);
    } else runs.push([next]);
  }
  return runs;
}

function Prose({ text, hit }: { text: string; hit?: Hit }) {
  if (!hit) return <p>{text}</p>;
  return (
    <p>
      {text.slice(0, hit.from)}
      <mark>{text.slice(hit.from, hit.to)}</mark>
      {text.slice(hit.to)}
    </p>
  );
}

function Rows({ headers, rows, marked }: Table & { marked: number }) {
  return (
    <table>
      <thead>
        <tr>
          {headers.map((it) =>
            it ? (
              <th key={it} scope="col">
                {it}
              </th>
            ) : (
              <td key="" />
            ),
          )}
        </tr>
      </thead>
      <tbody>
        {rows.map((cells, index) => (
          <tr key={index} class={index === marked ? "cited" : undefined}>
            {cells.map((cell, column) => (
              <td key={column}>{index === marked && cell ? <mark>{cell}</mark> : cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
