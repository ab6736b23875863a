/** What is timed of a contender, in a browser's worker or under Node. */

const PASSAGE =
  "The ferry to the island leaves the north pier twice a day, except on Sundays. Tickets are sold " +
  "in the harbour office and on board, where they cost a little more, and bicycles travel free. " +
  "If the wind is strong, the harbour master may cancel a sailing with one hour's notice, and " +
  "passengers are then given the choice of a full refund or a seat on the next boat that sails. " +
  "Dogs must stay on the open deck, and no lorry is carried. In winter the afternoon boat leaves " +
  "an hour earlier, so that it is back in the harbour before dark, and the small shop on board " +
  "stays closed until the first week of April.";
const PROMPT = `${PASSAGE}\nAnswer this question based on the article, in a full sentence: What happens when the wind is strong?`;
const PASSAGES = 8;

export class Timed {
  async open({ file, name, ...options }) {
    const start = performance.now();
    this.contender = await (await import(`./contenders/${file}.js`))[name](options);
    return performance.now() - start;
  }

  /** The prompt's time covers tokenizing, the encoder and the first token. */
  async passes(steps) {
    const { generate, embed } = this.contender;
    const times = [performance.now()];
    const tokens = await generate(PROMPT, steps + 1, () => void times.push(performance.now()));
    if (times.length !== steps + 2) throw new Error(`It wrote ${times.length - 1} tokens.`);
    const start = performance.now();
    for (let count = 0; embed && count < PASSAGES; count++) await embed(PASSAGE);
    return {
      tokens,
      prompt: (1000 * tokens) / (times[1] - times[0]),
      decode: (1000 * steps) / (times.at(-1) - times[1]),
      embed: embed && (1000 * PASSAGES) / (performance.now() - start),
    };
  }

  async answer(asked) {
    const start = performance.now();
    let draftMs;
    const answer = await this.contender.answer(
      asked,
      () => (draftMs ??= performance.now() - start),
    );
    return { ...answer, draftMs, ms: performance.now() - start };
  }

  untimed([method, argument]) {
    return this.contender[method](argument);
  }
}
