import { CONTEXT, levelText, notesAmong, type Raised } from "../note-marks";
import { type Run, runsOf } from "../runs";
import type { Span } from "./geometry";
import { baselineOf, type Cell, isRaised, type Line, lineOf } from "./lines";
import { WORD_GAP } from "./spans";

/** A note in small type may have its number level with its words. */
const NUMBERED = /^\(?(\d{1,3})([.)] | \p{L})/u;

type Found = Raised & { spans: Run<Span> };

/** Each page's lines, without the marks of footnotes. A note is on its mark's page or the next. */
export function withoutNoteMarks(pages: Line[][], bodySize: number): Line[][] {
  const found = pages.map((lines) => lines.map(({ cells }) => cells.flatMap(raisedIn)));
  const notes = pages.map((lines, p) => [
    ...notesAmong(found[p]!.flat()),
    ...lines.flatMap(({ size, text }) => (size < 0.9 * bodySize && NUMBERED.exec(text)?.[1]) || []),
  ]);
  return pages.map((lines, p) => {
    const near = new Set([...notes[p]!, ...(notes[p + 1] ?? [])]);
    return lines.map((line, i) => levelled(line, found[p]![i]!, near));
  });
}

function raisedIn(cell: Cell): Found[] {
  if (cell.spans.length < 2) return [];
  const base = baselineOf(cell.spans, cell);
  const runs = runsOf(cell.spans, (a, b) => isRaised(a, base) === isRaised(b, base));
  const textOf = (spans: Span[] = []) =>
    spans.map(({ text, spaced }) => (spaced ? `${text} ` : text)).join("");
  return runs.flatMap((spans, i) => {
    if (!isRaised(spans[0], base)) return [];
    const next = runs[i + 1];
    const isApart = next && next[0].left - spans.at(-1)!.right > WORD_GAP * base.size;
    return {
      before: textOf(runs[i - 1]).slice(-CONTEXT),
      text: textOf(spans).trim(),
      after: (isApart ? " " : "") + textOf(next).slice(0, CONTEXT),
      spans,
    };
  });
}

/** The span before a mark takes over its room, so that no gap opens. */
function levelled(line: Line, raised: Found[], notes: Set<string>): Line {
  const spans = [...line.spans] as Run<Span>;
  for (const it of raised) {
    const text = levelText(it, notes);
    if (text === undefined) continue;
    const at = spans.indexOf(it.spans[0]) - 1;
    const [host, { right, spaced }] = [spans[at]!, it.spans.at(-1)!];
    spans.splice(at, it.spans.length + 1, { ...host, text: host.text + text, right, spaced });
  }
  return spans.length < line.spans.length ? lineOf(spans, line.page) : line;
}
