import { NATIVE } from "./races.js";

const RATES = { prompt: "prompt tokens/s", decode: "generated tokens/s", embed: "passages/s" };
/** Of flan-t5-base: the encoder with the keys and values that the decoder takes from it. */
const MULTIPLIES_A_PROMPT_TOKEN = 99.1e6;
/** The rest of the decoder and the output matrix, with their scales. */
const BYTES_A_GENERATED_TOKEN = 131.5e6;

const sorted = (values) => values.filter(Boolean).sort((a, b) => a - b);
const median = (values) => sorted(values)[sorted(values).length >> 1] ?? 0;
const short = (value) => +value.toPrecision(3);
const percent = (share) => `${Math.round(100 * share)}%`;
const compare = (ours, peer) => ({ ours, peer, ratio: ours / peer });
const mapValues = (object, map) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value, key)]));

function spread(values) {
  const [least, most] = [sorted(values)[0], sorted(values).at(-1)];
  return least ? `${short(median(values))} (${short(least)}-${short(most)})` : "";
}

function peersOf(results) {
  const isPeer = ([name]) => !name.startsWith("selfrag") && name !== NATIVE;
  return Object.values(Object.fromEntries(Object.entries(results).filter(isPeer)));
}

/** Prints the races of one thread count, and gives each comparison. */
export function reportRaces({ threads, passes, openings, answers, machine }) {
  console.log(`\nThreads: ${threads}. A prompt of ${passes.selfrag[0].tokens} tokens.`);
  const column = (rounds, key) => rounds.map((round) => round[key]);
  const row = (rounds) =>
    Object.entries(RATES).map(([key, it]) => [it, spread(column(rounds, key))]);
  const opening = (name) => ({ "ms to open": spread(openings[name] ?? []) });
  console.table(
    mapValues(passes, (it, name) => ({ ...Object.fromEntries(row(it)), ...opening(name) })),
  );

  const rates = mapValues(RATES, (_, key) => {
    const rateOf = (rounds) => median(column(rounds, key));
    return compare(rateOf(passes.selfrag), Math.max(...peersOf(passes).map(rateOf)));
  });
  const ending = (outcome) => answers.filter(({ ours }) => ours.outcome === outcome);
  const times = (side, outcome) => ending(outcome).map((asked) => asked[side].ms);
  const [answered, declined] = [times("ours", "answered"), times("ours", "not_found")];
  console.log(`ms for ${answered.length} verified answers: ${spread(answered)}`);
  console.log(`ms for the peer's plain calls on them: ${spread(times("peer", "answered"))}`);
  console.log(`ms for ${declined.length} that were not found: ${spread(declined)}`);

  const { multiplies, bytes } = machine;
  const multiplied = percent((rates.prompt.ours * MULTIPLIES_A_PROMPT_TOKEN) / multiplies);
  const streamed = percent((rates.decode.ours * BYTES_A_GENERATED_TOKEN) / bytes);
  console.log(`Wasm multiplies ${short(multiplies / 1e9)} G bytes/s; a prompt uses ${multiplied}.`);
  console.log(`Wasm reads ${short(bytes / 1e9)} GB/s; generating uses ${streamed}.`);

  const comparisons = {
    ...rates,
    answer: compare(median(answered), median(times("peer", "answered"))),
    notFound: compare(median(declined), median(answered)),
    open: compare(median(openings.selfrag), Math.min(...peersOf(openings).map(median))),
  };
  console.log(
    "Ratios:",
    mapValues(comparisons, ({ ratio }) => short(ratio)),
  );
  return comparisons;
}

/** Each headline at its worse thread count. For `threads`, the peer is our own one thread. */
export function headlines(one, two) {
  const byRatio = (key) => [one[key], two[key]].sort((a, b) => a.ratio - b.ratio);
  return {
    ...mapValues(RATES, (_, key) => byRatio(key)[0]),
    threads: compare(two.prompt.ours, one.prompt.ours),
    answer: byRatio("answer")[1],
  };
}
