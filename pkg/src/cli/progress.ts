/** What the commands write: results on standard output, and all else on standard error. */
import type { Call } from "../protocol";
import type { Progress } from "../types";

export const VERBS = {
  download: "Downloading",
  pack: "Packing",
  load: "Loading",
  read: "Reading",
  embed: "Indexing",
};
const BAR_WIDTH = 20;
const MANY_DOCUMENTS = 50;
/** An estimate made sooner would jump about. */
const STEADY_SECONDS = 3;
const CLEAR_LINE = "\r\x1b[K";
const { isTTY } = process.stderr;

let last = { task: "", step: -1, from: 0, since: 0 };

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

/** A result, on standard output. */
export function print(text: string): void {
  clearProgress();
  console.log(text);
}

/** A line that the next output replaces. Only a terminal gets it. */
export function showStatus(text: string): void {
  const line = printable(text).replace(/[\n\t]/g, " ");
  if (isTTY) process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
}

export function showProgress({ stage, name, done, total }: Progress): void {
  const isInBytes = stage !== "read" && stage !== "embed";
  const task = `${VERBS[stage]} ${name}${isInBytes ? ` (${Math.ceil(total / 1e6)} MB)` : ""}`;
  const isLong = stage === "download" || stage === "pack" || (stage === "embed" && total > 500);
  if (isTTY || isLong) showCount(task, done, total);
}

/** The progress of one document among several, on one bar for them all. */
export function showShare(progress: Progress, index: number, count: number): void {
  if (count < (isTTY ? 2 : MANY_DOCUMENTS)) return showProgress(progress);
  const share = progress.stage === "embed" ? progress.done / (progress.total || 1) : 0;
  showCount(`Indexing ${count} documents`, index + share, count);
}

/** A terminal gets a bar, and a log a line for each quarter. */
export function showCount(task: string, done: number, total: number): void {
  const step = Math.floor((done / total) * (isTTY ? 100 : 4));
  if (task === last.task && step === last.step) return;
  last = task === last.task ? { ...last, step } : { task, step, from: done, since: Date.now() };
  if (!isTTY) return say(`${task}: ${step * 25}%`);
  const bar = "█".repeat((step * BAR_WIDTH) / 100).padEnd(BAR_WIDTH, "░");
  showStatus(`${bar} ${String(step).padStart(3)}% ${task}${timeLeft(done, total)}`);
}

function timeLeft(done: number, total: number): string {
  const seconds = (Date.now() - last.since) / 1000;
  if (seconds < STEADY_SECONDS || done <= last.from) return "";
  const left = Math.ceil((seconds * (total - done)) / (done - last.from));
  return `, ${left < 90 ? `${left} s` : `${Math.round(left / 60)} min`} left`;
}

/** For work that a command does itself, and not through `SelfRag`. */
export const reporting: Call = {
  signal: new AbortController().signal,
  notify: (progress) => showProgress(progress as Progress),
};
