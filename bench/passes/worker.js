import { CONTENDERS } from "./contenders.js";

const PASSAGE =
  "The ferry to the island leaves the north pier twice a day, except on Sundays. Tickets are sold " +
  "in the harbour office and on board, where they cost a little more, and bicycles travel free. " +
  "If the wind is strong, the harbour master may cancel a sailing with one hour's notice, and " +
  "passengers are then given the choice of a full refund or a seat on the next boat that sails. " +
  "Dogs must stay on the open deck, and no lorry is carried. In winter the afternoon boat leaves " +
  "an hour earlier, so that it is back in the harbour before dark, and the small shop on board " +
  "stays closed until the first week of April.";
const PROMPT = `${PASSAGE}\nAnswer this question based on the article, in a full sentence: What happens when the wind is strong?`;
const STEPS = 24;
const PASSAGES = 8;

const loading = CONTENDERS[self.name]();

/** One round. The prompt's time covers tokenizing, the encoder and the first token. */
async function measure() {
  const { generate, embed } = await loading;
  const times = [performance.now()];
  const tokens = await generate(PROMPT, STEPS + 1, () => void times.push(performance.now()));
  if (times.length !== STEPS + 2) throw new Error(`${self.name} wrote ${times.length - 1} tokens`);
  const start = performance.now();
  for (let count = 0; embed && count < PASSAGES; count++) await embed(PASSAGE);
  return {
    tokens,
    prompt: (1000 * tokens) / (times[1] - times[0]),
    decode: (1000 * STEPS) / (times.at(-1) - times[1]),
    embed: embed && (1000 * PASSAGES) / (performance.now() - start),
  };
}

self.onmessage = () =>
  measure().then(self.postMessage, (error) => self.postMessage({ error: String(error) }));
