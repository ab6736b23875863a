// Times selfrag in Chromium beside its peers, on one thread and on two. `./build.sh bench` runs it.
import { cpus } from "node:os";
import { measureMachine, raceAnswers, raceOpening, racePasses } from "./races.js";
import { headlines, reportRaces } from "./report.js";
import { openStage } from "./stage.js";

const stage = await openStage();
console.log(`${cpus()[0].model}, ${stage.browser}. Each figure is a median, with its range.`);
const comparisons = [];
try {
  for (const threads of [1, 2]) {
    const machine = await measureMachine(stage, threads);
    const passes = await racePasses(stage, threads);
    const answers = await raceAnswers(stage, threads);
    const openings = await raceOpening(stage, threads);
    comparisons.push(reportRaces({ threads, machine, passes, answers, openings }));
  }
} finally {
  await stage.close();
}
const figures = headlines(...comparisons);
console.log(
  `\nTwo threads read a prompt ${figures.threads.ratio.toFixed(2)} times as fast as one.`,
);
if (process.argv.includes("--json")) console.log(JSON.stringify(figures));
