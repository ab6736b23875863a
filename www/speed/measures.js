/** What is timed. Each round has a boat of its own, so that no cache answers for the model. */
/** @import { SelfRag } from "../selfrag/index.js" */

const BOATS = ["Heron", "Petrel", "Curlew", "Gannet", "Plover", "Tern"];
const PASSAGES_A_ROUND = 4;

const timetable = (/** @type {string} */ boat) =>
  `The ${boat} leaves the north pier twice a day, except on Sundays. Tickets are sold in the ` +
  "harbour office and on board, where they cost a little more, and bicycles travel free. If the " +
  `wind is strong, the harbour master may keep the ${boat} in port, and passengers are then given ` +
  "the choice of a full refund or a seat on the next boat that sails. Dogs must stay on the open " +
  "deck, and no lorry is carried. In winter the afternoon boat leaves an hour earlier.";

/** @param {() => Promise<unknown>} work */
export async function seconds(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** @type {Record<string, (rag: SelfRag, boat: string) => Promise<number | undefined>>} */
const MEASURES = {
  async "Passages added a second"(rag, boat) {
    const parts = Array.from({ length: PASSAGES_A_ROUND }, (_, at) => `## Route ${at + 1}`);
    const text = parts.map((heading) => `${heading}\n\n${timetable(boat)}`).join("\n\n");
    const start = performance.now();
    const { passages } = await rag.add({ name: `${boat}.md`, text });
    const rate = (1000 * passages) / (performance.now() - start);
    await rag.remove(`${boat}.md`);
    return rate;
  },
  async "Prompt tokens read a second"(rag, boat) {
    const { stats } = await rag.verify("Bicycles travel free.", { passage: timetable(boat) });
    return (1000 * stats.promptTokens) / stats.ms;
  },
  async "Tokens written a second"(rag, boat) {
    await rag.add({ name: "boat.txt", text: timetable(boat) });
    const times = [];
    const run = rag.ask(`What happens if the ${boat} is kept in port?`, { mode: "plain" });
    for await (const { type } of run) if (type === "draft") times.push(performance.now());
    const span = Math.max(...times) - Math.min(...times);
    return span > 0 ? (1000 * (times.length - 1)) / span : undefined;
  },
  async "Seconds for a verified answer"(rag, boat) {
    await rag.add({ name: "boat.txt", text: timetable(boat) });
    return seconds(() => rag.ask(`Which pier does the ${boat} leave from?`).answer);
  },
};

/**
 * Gives each measure's name and rounds, without the first round, which only warms up.
 * @param {SelfRag} rag
 */
export async function* measure(rag) {
  for (const [name, once] of Object.entries(MEASURES)) {
    const rounds = [];
    for (const boat of BOATS) rounds.push(await once(rag, boat));
    yield { name, rounds: rounds.slice(1).filter((value) => value !== undefined) };
  }
}
