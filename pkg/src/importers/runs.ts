export type Run<T> = [T, ...T[]];

/** Cuts `items` wherever an item does not continue the one before it. */
export function runsOf<T>(items: T[], continues: (previous: T, item: T) => boolean): Run<T>[] {
  const runs: Run<T>[] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run && continues(run.at(-1)!, item)) run.push(item);
    else runs.push([item]);
  }
  return runs;
}
