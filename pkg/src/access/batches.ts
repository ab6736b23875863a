export const MAX_BATCH = 16;

interface Waiting<Item, Result> {
  item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/** Gathers the items that come together, and gives them to `work` one batch at a time. */
export function inBatches<Item, Result>(
  work: (items: Item[]) => Promise<Result[]>,
): (item: Item) => Promise<Result> {
  const waiting: Waiting<Item, Result>[] = [];
  let isWorking = false;

  async function drain(): Promise<void> {
    isWorking = true;
    // A worker's messages come one a task, so a microtask would find only the first.
    await new Promise((resume) => setTimeout(resume));
    while (waiting.length > 0) {
      const batch = waiting.splice(0, MAX_BATCH);
      await work(batch.map(({ item }) => item)).then(
        (results) => batch.forEach(({ resolve }, at) => resolve(results[at] as Result)),
        (error: unknown) => [...batch, ...waiting.splice(0)].forEach(({ reject }) => reject(error)),
      );
    }
    isWorking = false;
  }
  return (item) =>
    new Promise((resolve, reject) => {
      waiting.push({ item, resolve, reject });
      if (!isWorking) void drain();
    });
}
