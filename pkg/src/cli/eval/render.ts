import type { Report } from "./report";

const NAME_WIDTH = 26;
const CELL_WIDTH = 12;

export function renderReport(report: Report): string {
  const { kinds, total, shares, confidence, medianFactWords, reflection, perQuestion } = report;
  const counts = Object.entries({ ...kinds, all: total });
  const tables = [
    [
      line("kind", ...Object.keys(total)),
      ...counts.map(([kind, it]) => line(kind, ...Object.values(it))),
    ],
    Object.entries(shares).map(([name, share]) => line(spell(name), percent(share))),
    [
      line("probability", "verdicts", "accuracy", "ECE"),
      ...Object.entries({ confidence, ...reflection }).map(
        ([name, { count, accuracy, calibrationError }]) =>
          line(name, count, percent(accuracy), calibrationError?.toFixed(3)),
      ),
    ],
    [
      "per question",
      ...Object.entries(perQuestion).map(([name, mean]) => line(spell(name), mean?.toFixed(1))),
      line("median words of a fact", medianFactWords ?? undefined),
    ],
  ];
  return tables.map((lines) => lines.join("\n")).join("\n\n");
}

function line(name: string, ...cells: (string | number | undefined)[]): string {
  return name.padEnd(NAME_WIDTH) + cells.map((it) => `${it ?? "-"}`.padStart(CELL_WIDTH)).join("");
}

function percent(share: number | null): string | undefined {
  return share === null ? undefined : `${(100 * share).toFixed(1)}%`;
}

function spell(name: string): string {
  return name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
}
