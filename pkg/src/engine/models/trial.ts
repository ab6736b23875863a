/** Estimates how long a back end takes over a question, before there is a model to ask. */

/** Multiplies so many rows by so many matrices, and waits for one read-back. */
export type Run = (rows: number, products: number) => Promise<void>;

export const PROMPT_ROWS = 160;
/** Roughly what `base` does for a question: three prompts, twenty steps, and their read-backs. */
const QUESTION = { promptProducts: 256, stepProducts: 2048, readBacks: 12 };
/** Well above the millisecond to which some browsers round their clock. */
const LEAST_MS = 20;

export async function questionMs(run: Run, now = () => performance.now()): Promise<number> {
  async function time(rows: number, products: number): Promise<number> {
    const start = now();
    await run(rows, products);
    return now() - start;
  }
  const readBack = Math.min(await time(1, 0), await time(1, 0));

  /** A browser that polls its GPU hides short work in the wait, so the work grows until it shows. */
  async function timeOfAll(rows: number, all: number, products = 1): Promise<number> {
    const shows = (ms: number) => products === all || ms >= 3 * readBack + LEAST_MS;
    let ms = await time(rows, products);
    // A kernel's first run includes its compiling, and any run may be interrupted.
    if (shows(ms)) ms = Math.min(ms, await time(rows, products));
    if (!shows(ms)) return timeOfAll(rows, all, Math.min(4 * products, all));
    return (Math.max(ms - readBack, 0) * all) / products;
  }
  const prompts = await timeOfAll(PROMPT_ROWS, QUESTION.promptProducts);
  const steps = await timeOfAll(1, QUESTION.stepProducts);
  return prompts + steps + QUESTION.readBacks * readBack;
}
