/** The models' passes alone. The contenders take turns, so that a slow spell falls on all. */
import { readFileSync, writeFileSync } from "node:fs";
import { BASE } from "../../../tests/support/paths.js";
import { CANDLE, NATIVE, passesWith, TRANSFORMERS, WLLAMA } from "../contenders.js";
import { compareRates, mapValues, median, percent, short, spread } from "../figures.js";
import { limitsModule } from "../limits.js";
import { onStage, OUT } from "../stage.js";

const QUICK = { warmUps: 2, rounds: 7, steps: 24 };
const SLOW = { warmUps: 1, rounds: 3, steps: 2 };
const RATES = { prompt: "prompt tokens/s", decode: "generated tokens/s", embed: "passages/s" };
/** Of flan-t5-base: the encoder with the keys and values that the decoder takes from it. */
const MULTIPLIES_A_PROMPT_TOKEN = 99.1e6;

const PLAIN = "selfrag, plain SIMD";
const OURS = { selfrag: passesWith("relaxed-simd"), [PLAIN]: passesWith("simd128") };
const PEERS = { ...TRANSFORMERS, ...WLLAMA, ...CANDLE };

export async function race({ threads, scaled }) {
  const [machine, results] = await onStage(async (open) => [
    await measureMachine(open, threads),
    await takeTurns(open, threads, scaled),
  ]);
  const column = (rounds, key) => rounds.flatMap((round) => round[key] ?? []);
  const row = (rounds) =>
    Object.entries(RATES).map(([key, it]) => [it, spread(column(rounds, key))]);
  console.log(`A prompt of ${results.selfrag[0].tokens} tokens.`);
  console.table(mapValues(results, (rounds) => Object.fromEntries(row(rounds))));

  const rate = (name, key) => median(column(results[name], key)) ?? 0;
  const compare = (title, name, key) =>
    compareRates(
      title,
      rate(name, key),
      mapValues(PEERS, (_, peer) => rate(peer, key)),
    );
  printUseOf(machine, rate("selfrag", "prompt"), rate("selfrag", "decode"));
  return {
    prompt: compare("prompt tokens/s", "selfrag", "prompt"),
    plain: compare("the same without relaxed SIMD", PLAIN, "prompt"),
    decode: compare("generated tokens/s, without drafting", "selfrag", "decode"),
    embed: compare("passages embedded/s", "selfrag", "embed"),
  };
}

/** By contender, the rates of each round. */
async function takeTurns(open, threads, scaled) {
  const runners = [];
  for (const [name, contender] of Object.entries({ ...OURS, ...PEERS, ...NATIVE })) {
    const { steps, ...counts } = contender.isSlow ? SLOW : QUICK;
    const timed = await open(contender, threads);
    runners.push({ name, timed, results: [], steps, ...mapValues(counts, scaled) });
  }
  for (let round = 0; round < QUICK.warmUps + QUICK.rounds; round++) {
    for (const { timed, results, warmUps, rounds, steps } of runners) {
      if (round < warmUps + rounds) results.push(await timed.passes(steps));
    }
  }
  return Object.fromEntries(runners.map((it) => [it.name, it.results.slice(it.warmUps)]));
}

/** 8-bit multiplications and bytes read a second, by all the threads together. */
async function measureMachine(open, threads) {
  writeFileSync(`${OUT}/limits.wasm`, await limitsModule());
  const start = () => open({ file: "machine", name: "machine" }, 1);
  const workers = await Promise.all(Array.from({ length: threads }, start));
  async function total(measure) {
    const rates = await Promise.all(workers.map((worker) => worker.untimed([measure])));
    return rates.reduce((sum, rate) => sum + rate);
  }
  const limits = { multiplies: await total("multiplies"), bytes: await total("bytes") };
  await Promise.all(workers.map((worker) => worker.end()));
  return limits;
}

function printUseOf({ multiplies, bytes }, promptRate, decodeRate) {
  const { shards } = JSON.parse(readFileSync(`${BASE}/manifest.json`)).generator;
  // A token reads the rest of the decoder and the output matrix, which are half of the file.
  const bytesAToken = shards.reduce((sum, shard) => sum + shard.bytes, 0) / 2;
  const multiplied = percent((promptRate * MULTIPLIES_A_PROMPT_TOKEN) / multiplies);
  const streamed = percent((decodeRate * bytesAToken) / bytes);
  console.log(`Wasm multiplies ${short(multiplies / 1e9)} G bytes/s; a prompt uses ${multiplied}.`);
  console.log(`Wasm reads ${short(bytes / 1e9)} GB/s; generating uses ${streamed}.`);
}
