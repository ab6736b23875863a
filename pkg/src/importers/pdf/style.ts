import { commonest } from "./commonest";
import type { Line } from "./lines";
import type { Page } from "./geometry";

/** How the running text of a document is set. Headings and code are what differs from it. */
export interface BodyStyle {
  size: number;
  font: string;
  monospace: boolean;
  /** From one baseline to the next within a paragraph, in units of the font size. */
  leading: number;
}

const WIDEST_LEADING = 2.6;

export function bodyFontOf(pages: Page[]): Omit<BodyStyle, "leading"> {
  const spans = pages.flatMap((page) => page.spans);
  const style = ({ font, size }: (typeof spans)[number]) => `${font} ${Math.round(size * 2)}`;
  const usual = commonest(spans, style, (span) => span.text.length);
  const { size = 0, font = "", monospace = false } = spans.find((s) => style(s) === usual) ?? {};
  return { size, font, monospace };
}

/** Measured where a sentence runs on, so that the space between paragraphs is not counted. */
export function leadingOf(lines: Line[]): number {
  const steps = lines
    .map((line, i) =>
      /^\p{Ll}/u.test(line.text) ? (line.y - (lines[i - 1]?.y ?? 0)) / line.size : 0,
    )
    .filter((step) => step > 0.8 && step < WIDEST_LEADING);
  return commonest(steps, (step) => Math.round(step * 20) / 20) ?? 1.4;
}

/** Whether none of a line is in the body's font: it is bold, italic or of another family. */
export function isEmphasised(line: Line, body: BodyStyle): boolean {
  return !line.monospace && line.spans.every((span) => span.font !== body.font);
}
