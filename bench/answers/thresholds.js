// Usage: node --import tsx bench/answers/thresholds.js MODEL [options of selfrag eval]
// Asks the tuning questions once with thresholds that let nearly all through, and replays the
// first round of each trace under other thresholds.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createHash } from "node:crypto";
import { mark } from "../../pkg/src/cli/eval/marks.ts";
import { inRepository } from "../../tests/support/paths.js";
import { mean } from "../search/support.js";

/** A wrong answer is worse than none. */
const COST_OF_WRONG = 0.5;

function tracesOf(model) {
  const manifest = JSON.parse(readFileSync(`${model}/manifest.json`));
  const key = createHash("sha256").update(JSON.stringify(manifest.generator.shards)).digest("hex");
  const [copy, file] = ["model", "traces.jsonl"].map((name) =>
    inRepository(`bench/out/${key.slice(0, 16)}-${name}`),
  );
  if (!existsSync(file)) {
    Object.assign(manifest.generator.thresholds, { relevance: 0.02, support: 0, enough: 0.9 });
    cpSync(model, copy, { recursive: true });
    writeFileSync(`${copy}/manifest.json`, JSON.stringify(manifest));
    const tuning = inRepository("train/data/tuning");
    const questions = [`${tuning}/questions.jsonl`, "--root", `${tuning}/documents`];
    const output = ["--model", copy, "--answers", `${file}.partial`, ...process.argv.slice(3)];
    execFileSync(process.execPath, [
      inRepository("pkg/dist/cli.js"),
      "eval",
      ...questions,
      ...output,
    ]);
    renameSync(`${file}.partial`, file);
    rmSync(copy, { recursive: true });
  }
  return readFileSync(file, "utf8").trim().split("\n").map(JSON.parse);
}

function replay({ answer }, thresholds) {
  if (answer.outcome === "direct") return { ...answer, reads: 0 };
  const steps = answer.trace.slice(answer.trace.findIndex(({ step }) => step === "retrieve") + 1);
  const end = steps.findIndex(({ step }) => step === "select" || step === "retrieve");
  let [best, reads, standing] = [undefined, 0, 0];
  for (const step of end < 0 ? steps : steps.slice(0, end)) {
    if (step.step === "critique") [reads, standing] = [reads + 1, step.standing];
    if (step.step !== "generate" || step.dropped) continue;
    const { support } = step.scores;
    if (standing < thresholds.relevance || support < thresholds.support) continue;
    if (!best || step.score > best.score || step.passage === best.passage) best = step;
    if (standing * support >= thresholds.enough) break;
  }
  // What followed a first sentence is known only for the answer that was given.
  if (best && best.next !== "stop") return { ...answer, reads };
  return { outcome: best ? "answered" : "not_found", text: best?.text ?? "", reads };
}

const rows = tracesOf(process.argv[2]);
const table = [];
for (const relevance of [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]) {
  for (const support of [0, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85]) {
    for (const enough of [0.3, 0.5, 0.7, 0.9]) {
      const answers = rows.map((row) => replay(row, { relevance, support, enough }));
      const marks = rows.map((row, at) => mark(row, answers[at]));
      const [right, wrong] = ["right", "wrong"].map((it) => marks.filter((m) => m === it).length);
      const reads = +mean(answers.map((it) => it.reads)).toFixed(2);
      const worth = right - COST_OF_WRONG * wrong;
      const given = marks.filter((_, at) => answers[at].outcome === "answered");
      const answersRight = +mean(given.map((it) => it === "right")).toFixed(2);
      table.push({ relevance, support, enough, right, wrong, answersRight, reads, worth });
    }
  }
}
console.table(table.sort((a, b) => b.worth - a.worth || a.reads - b.reads).slice(0, 20));
