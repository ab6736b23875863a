/** What is laid over a page: a form's values and ticks, typed notes, comments and strokes. */
import { AnnotationType, type PDFPageProxy } from "unpdf/pdfjs";
import { countWords, tidy } from "../blocks";
import { commonest } from "./commonest";
import {
  apply,
  boundsOf,
  heightOf,
  type Matrix,
  overlaps,
  type Page,
  type Rect,
  type Span,
} from "./geometry";
import { TICKED, UNTICKED } from "../ticks";
import { placed, Surroundings } from "./place";

export interface Annotation {
  kind: "field" | "tick" | "note" | "comment" | "strike";
  rect: Rect;
  text: string;
  /** What the form calls a field. */
  name?: string;
}

/** The part of pdf.js's annotation data that is read. */
interface Data {
  annotationType: number;
  annotationFlags: number;
  rect: number[];
  quadPoints?: Float32Array;
  contentsObj?: { str: string };
  textContent?: string[];
  fieldType?: string;
  fieldName?: string;
  alternativeText?: string;
  fieldValue?: string | string[] | null;
  options?: { exportValue: string; displayValue: string }[];
  password?: boolean;
  checkBox?: boolean;
  radioButton?: boolean;
  exportValue?: string;
  buttonValue?: string;
}

const HIDDEN = 0x2 | 0x20;
const LONGEST_LABEL_WORDS = 6;
const isBlank = ({ text }: Span) => /^_{2,}$/.test(text);

export async function annotationsOf(page: PDFPageProxy, matrix: Matrix): Promise<Annotation[]> {
  const rectOf = (numbers: ArrayLike<number>, from = 0, corners = 2) =>
    boundsOf(
      Array.from({ length: corners }, (_, i) =>
        apply(matrix, numbers[from + 2 * i]!, numbers[from + 2 * i + 1]!),
      ),
    );
  const all: Data[] = await page.getAnnotations();
  return all
    .filter((data) => !(data.annotationFlags & HIDDEN))
    .flatMap((data): Annotation[] => {
      const [rect, text] = [rectOf(data.rect), tidy(data.contentsObj?.str ?? "")];
      switch (data.annotationType) {
        case AnnotationType.WIDGET:
          return fieldOf(data, rect);
        case AnnotationType.FREETEXT:
          return [{ kind: "note", rect, text: text || tidy(data.textContent?.join(" ") ?? "") }];
        case AnnotationType.STRIKEOUT: {
          const quads = data.quadPoints ?? [];
          const rects = Array.from({ length: quads.length / 8 }, (_, i) => rectOf(quads, i * 8, 4));
          const strikes = (rects.length > 0 ? rects : [rect]).map((rect): Annotation => ({
            kind: "strike",
            rect,
            text: "",
          }));
          return [...strikes, { kind: "comment", rect, text }];
        }
        case AnnotationType.LINK:
        case AnnotationType.POPUP:
          return [];
        default:
          return [{ kind: "comment", rect, text }];
      }
    });
}

function fieldOf(data: Data, rect: Rect): Annotation[] {
  const { fieldValue, options } = data;
  const name = tidy(data.alternativeText || (data.fieldName ?? "").replace(/.*\.|\[\d+\]/g, ""));
  if (data.checkBox || data.radioButton) {
    const isOn =
      fieldValue &&
      fieldValue !== "Off" &&
      fieldValue === (data.checkBox ? data.exportValue : data.buttonValue);
    return [{ kind: "tick", rect, name, text: isOn ? TICKED : UNTICKED }];
  }
  if (data.password || !["Tx", "Ch"].includes(data.fieldType ?? "")) return [];
  const shown = (value: string) =>
    options?.find((it) => it.exportValue === value)?.displayValue ?? value;
  return [
    { kind: "field", rect, name, text: tidy([fieldValue ?? []].flat().map(shown).join(", ")) },
  ];
}

/** Sets each value beside its label. A note that fills in nothing is kept apart, as a comment. */
export function withEntries(
  drawn: Span[],
  annotations: Annotation[],
): Pick<Page, "spans" | "comments"> {
  const size =
    commonest(
      drawn,
      (span) => span.size,
      (span) => span.text.length,
    ) ?? 10;
  const around = new Surroundings(drawn);
  const entries = new Map(
    annotations.filter(({ kind }) => kind !== "strike").map((it) => [spanOf(it, size), it]),
  );
  const fields = new Surroundings(
    [...entries].flatMap(([span, it]) => (it.name === undefined ? [] : [span])),
  );
  const blanksUnder = (span: Span) =>
    around
      .level(span)
      .filter(
        (it) =>
          it !== span &&
          isBlank(it) &&
          overlaps(it, span) &&
          Math.min(it.right, span.right) - Math.max(it.left, span.left) > size / 2,
      );

  // A flattened form has its values in the page itself, drawn last.
  const extras = drawn.some(isBlank)
    ? drawn.filter((span) => !isBlank(span) && blanksUnder(span).length > 0)
    : [];
  const replaced = new Map<Span, Span[]>(extras.map((span) => [span, []]));
  const comments: string[] = [];
  for (const [span, { kind, name, rect }] of entries) {
    if (!span.text) continue;
    const [before, after] = [around.before(span), around.after(span)];
    const isLabelled = blanksUnder(span).length > 0 || /[:?]$/.test(before?.text ?? "");
    if (
      kind === "comment" ||
      (kind === "note" && !isLabelled && (!before || countWords(before.text) > LONGEST_LABEL_WORDS))
    ) {
      comments.push(`Note: ${span.text}`);
      continue;
    }
    const above = around.above(span, span.y - rect.top + size);
    const isInColumn =
      (fields.above(span, 3 * size)?.y ?? 0) > (above?.y ?? 0) ||
      (fields.below(span, 3 * size)?.y ?? Infinity) < (around.below(span, 3 * size)?.y ?? Infinity);
    if (
      kind === "field" &&
      above &&
      !isLabelled &&
      !isInColumn &&
      Math.abs(above.left - span.left) < 1.5 * size &&
      !(before && span.left - before.right < 1.5 * size)
    ) {
      replaced.set(above, [
        { ...above, text: `${above.text.replace(/:$/, "")}: ${span.text}`, entered: true },
      ]);
    } else if (name && !before && !after && !isInColumn && kind !== "note") {
      extras.push({ ...span, text: `${name}: ${span.text}` });
    } else extras.push(span);
  }
  for (const blank of extras.flatMap(blanksUnder)) replaced.set(blank, []);
  return {
    spans: placed(
      drawn.flatMap((span) => replaced.get(span) ?? [span]),
      extras,
    ),
    comments,
  };
}

function spanOf({ text, rect }: Annotation, size: number): Span {
  const { left, right, top } = rect;
  const y = top + Math.min(heightOf(rect) / 2, 1.2 * size) + 0.3 * size;
  return {
    text,
    left: left + 1.5,
    right: Math.max(right - 1.5, left + 2),
    y,
    size,
    font: "",
    monospace: false,
    entered: true,
  };
}
