/** Everything on standard error. */
import type { Progress } from "../types";

const VERBS = {
  download: "Downloading",
  pack: "Packing",
  load: "Loading",
  read: "Reading",
  embed: "Indexing",
};
const BAR_WIDTH = 20;
const CLEAR_LINE = "\r\x1b[K";
const { isTTY } = process.stderr;

let last = { task: "", step: -1 };

/** A document's control characters would otherwise drive the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "");
}

export function say(line: string): void {
  process.stderr.write(`${isTTY ? CLEAR_LINE : ""}${printable(line)}\n`);
}

export function clearProgress(): void {
  if (isTTY) process.stderr.write(CLEAR_LINE);
}

export function showProgress({ stage, name, done, total }: Progress): void {
  const isInBytes = stage !== "read" && stage !== "embed";
  const task = `${VERBS[stage]} ${name}${isInBytes ? ` (${Math.ceil(total / 1e6)} MB)` : ""}`;
  const isLong = stage === "download" || stage === "pack" || (stage === "embed" && total > 500);
  if (isTTY || isLong) showCount(task, done, total);
}

/** A terminal gets a bar, and a log a line for each quarter. */
export function showCount(task: string, done: number, total: number): void {
  const step = Math.floor((done / total) * (isTTY ? 100 : 4));
  if (task === last.task && step === last.step) return;
  last = { task, step };
  if (!isTTY) return say(`${task}: ${step * 25}%`);
  const bar = "█".repeat((step * BAR_WIDTH) / 100).padEnd(BAR_WIDTH, "░");
  const line = `${bar} ${String(step).padStart(3)}% ${printable(task)}`;
  process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
}
