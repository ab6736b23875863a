/** Labels and their values, side by side as on a form. No row of theirs is a header. */
import { paragraph } from "../blocks";
import type { Block } from "../document";
import type { Row } from "./row";

interface Pair {
  column: number;
  label?: string;
  value?: string;
}

/** From the first row on, a label ends in a colon or is bolder than its value. */
export function isLabelled(rows: Row[]): boolean {
  const [first = [], ...rest] = rows.map(pairsOf);
  // A name with several values after it opens a record.
  if (
    rest.some((row) =>
      row.some(({ label }, i) => i > 0 && !label && row[i - 1]!.column + 2 === row[i]!.column),
    )
  )
    return false;
  const pairs = [...first, ...rest.flat()];
  const share = (test: (pair: Pair) => unknown) => pairs.filter(test).length / pairs.length;
  return (
    first.some(({ value }) => value) &&
    first.every(({ label }) => label) &&
    share(({ label }) => label) >= 0.7 &&
    share(({ label, value }) => label && value) >= 0.4
  );
}

/** Each panel is read downwards. A value with no label goes on from the one above. */
export function labelledBlocks(rows: Row[]): Block[] {
  const panels: Block[][] = [[]];
  for (const row of rows) {
    if (row.aside) panels[0]!.push({ ...paragraph(row.aside), ...row.origin });
    for (const { column, label, value } of pairsOf(row)) {
      const open = label
        ? undefined
        : panels
            .slice(0, column)
            .findLast((it) => it?.length)
            ?.at(-1);
      const text = label && value ? `${label.replace(/ ?:$/, "")}: ${value}` : (label ?? value!);
      if (open) open.text += ` ${value}`;
      else (panels[column] ??= []).push({ kind: "row", text, ...row.origin });
    }
  }
  return panels.flat();
}

function pairsOf({ cells }: Row): Pair[] {
  const pairs: Pair[] = [];
  cells.forEach(({ text, bold }, column) => {
    const open = pairs.at(-1);
    const awaits = open?.label !== undefined && open.value === undefined;
    if (!text) return;
    const isValue = !text.endsWith(":") && (!bold || (awaits && /:$/.test(open.label!)));
    if (!isValue) pairs.push({ column, label: text });
    else if (awaits) open.value = text;
    else pairs.push({ column, value: text });
  });
  return pairs;
}
