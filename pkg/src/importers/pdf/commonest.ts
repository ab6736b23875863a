/** The key with the greatest total weight. */
export function commonest<T, K>(
  items: T[],
  keyOf: (item: T) => K,
  weightOf: (item: T) => number = () => 1,
): K | undefined {
  const totals = new Map<K, number>();
  let best: { key?: K; total: number } = { total: -1 };
  for (const item of items) {
    const key = keyOf(item);
    const total = (totals.get(key) ?? 0) + weightOf(item);
    totals.set(key, total);
    if (total > best.total) best = { key, total };
  }
  return best.key;
}
