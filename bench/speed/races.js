/** In each race the contenders take turns, so that a slow spell falls on all of them. */
import { readdirSync, readFileSync } from "node:fs";
import { inRepository } from "../../tests/support/paths.js";
import { Timed } from "./timing.js";

const QUICK = { warmUps: 2, rounds: 7, steps: 24 };
const SLOW = { warmUps: 1, rounds: 3, steps: 2 };
const OPENINGS = 3;
const QUESTIONS = 24;
const TUNING = inRepository("train/data/tuning");
const LIBRARY = "brewery";

export const NATIVE = "native onnxruntime";

const CONTENDERS = {
  selfrag: { file: "ours", name: "passes", simd: "relaxed-simd" },
  "selfrag, plain SIMD": { file: "ours", name: "passes", simd: "simd128" },
  "transformers.js": { file: "transformers", name: "inBrowser" },
  wllama: { file: "wllama", name: "wllama", isSlow: true },
  "candle-transformers": { file: "candle", name: "candle", isSlow: true, threads: 1 },
  [NATIVE]: { file: "transformers", name: "native", folder: inRepository("bench/out/onnx/") },
};
const LOOP = { file: "ours", name: "loop" };

async function open(stage, contender, threads) {
  const timed = contender === CONTENDERS[NATIVE] ? new Timed() : await stage.spawn();
  return Object.assign(timed, { openedIn: await timed.open({ threads, ...contender }) });
}

/** By contender, the rates of each round. */
export async function racePasses(stage, threads) {
  const runners = [];
  for (const [name, contender] of Object.entries(CONTENDERS)) {
    if ((contender.threads ?? threads) !== threads) continue;
    const timed = await open(stage, contender, threads);
    runners.push({ name, timed, results: [], ...(contender.isSlow ? SLOW : QUICK) });
  }
  for (let round = 0; round < QUICK.warmUps + QUICK.rounds; round++) {
    for (const { timed, results, warmUps, rounds, steps } of runners) {
      if (round < warmUps + rounds) results.push(await timed.passes(steps));
    }
  }
  await Promise.all(runners.map(({ timed }) => timed.end?.()));
  return Object.fromEntries(runners.map((it) => [it.name, it.results.slice(it.warmUps)]));
}

/** The milliseconds of each opening, from the caches that a first one has filled. */
export async function raceOpening(stage, threads) {
  const { wllama, "transformers.js": transformers } = CONTENDERS;
  const contenders = Object.entries({ selfrag: LOOP, "transformers.js": transformers, wllama });
  const times = Object.fromEntries(contenders.map(([name]) => [name, []]));
  for (let round = 0; round < OPENINGS; round++) {
    for (const [name, contender] of contenders) {
      const timed = await open(stage, contender, threads);
      times[name].push(timed.openedIn);
      await timed.end();
    }
  }
  return times;
}

/** Each question is new to both sides, so no cache helps. The first only warms them up. */
export async function raceAnswers(stage, threads) {
  const ours = await open(stage, LOOP, threads);
  const peer = await open(stage, CONTENDERS["transformers.js"], threads);
  for (const name of readdirSync(`${TUNING}/documents/${LIBRARY}`)) {
    const text = readFileSync(`${TUNING}/documents/${LIBRARY}/${name}`, "utf8");
    await ours.untimed(["add", { name, text }]);
  }
  const rows = readFileSync(`${TUNING}/questions.jsonl`, "utf8").trim().split("\n").map(JSON.parse);
  const usable = rows.filter(({ docs, history }) => docs === LIBRARY && !history);
  const results = [];
  for (let at = 0; at <= QUESTIONS; at++) {
    const { question } = usable[Math.floor((at * usable.length) / (QUESTIONS + 1))];
    const verified = await ours.answer({ question });
    const passages = await ours.untimed(["search", question]);
    results.push({ ours: verified, peer: await peer.answer({ question, passages }) });
  }
  await Promise.all([ours.end(), peer.end()]);
  return results.slice(1);
}

/** 8-bit multiplications and bytes read a second, by all the threads together. */
export async function measureMachine(stage, threads) {
  const start = () => open(stage, { file: "machine", name: "machine" }, 1);
  const workers = await Promise.all(Array.from({ length: threads }, start));
  async function total(measure) {
    const rates = await Promise.all(workers.map((worker) => worker.untimed([measure])));
    return rates.reduce((sum, rate) => sum + rate);
  }
  const limits = { multiplies: await total("multiplies"), bytes: await total("bytes") };
  await Promise.all(workers.map((worker) => worker.end()));
  return limits;
}
