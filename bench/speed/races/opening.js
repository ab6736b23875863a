/** Opening a model from the cache that a first opening has filled. */
import { setTimeout } from "node:timers/promises";
import { loopOf, TRANSFORMERS, WLLAMA } from "../contenders.js";
import { compareTimes, mapValues, median, spread } from "../figures.js";
import { onStage } from "../stage.js";

const ROUNDS = 3;
/** A worker that has ended frees its memory meanwhile, which would count against the next. */
const SETTLING_MS = 1500;
const CONTENDERS = { selfrag: loopOf("base"), ...TRANSFORMERS, ...WLLAMA };

export async function race({ threads, scaled }) {
  const seconds = mapValues(CONTENDERS, () => []);
  await onStage(async (open) => {
    for (let round = 0; round <= scaled(ROUNDS); round++) {
      for (const [name, contender] of Object.entries(CONTENDERS)) {
        const timed = await open(contender, threads);
        if (round > 0) seconds[name].push(timed.openedIn / 1000);
        await timed.end();
        await setTimeout(SETTLING_MS);
      }
    }
  });
  console.table(mapValues(seconds, (times) => ({ "seconds to open": spread(times) })));
  const { selfrag, ...peers } = mapValues(seconds, median);
  return { open: compareTimes("seconds to open a cached model", selfrag, peers) };
}
