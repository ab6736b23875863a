/** A figure has a `title` and `ours`. One with a `peer` has their `ratio` too. */

const sorted = (values) => values.toSorted((a, b) => a - b);
export const median = (values) => sorted(values)[values.length >> 1];
export const short = (value) => value && +value.toPrecision(3);
export const percent = (share) => `${Math.round(100 * share)}%`;

export function spread(values) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return values.length > 0 ? `${short(median(values))} (${short(least)}-${short(most)})` : "";
}

export function mapValues(object, map) {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value, key)]));
}

/** Our time against the least of `peers`, which are times by name. */
export function compareTimes(title, ours, peers) {
  const [against, peer] = Object.entries(peers).sort((a, b) => a[1] - b[1])[0];
  return { title, ours, peer, against, ratio: ours / peer };
}

/** Likewise against the highest rate. */
export function compareRates(title, ours, peers) {
  const [against, peer] = Object.entries(peers).sort((a, b) => b[1] - a[1])[0];
  return { title, ours, peer, against, ratio: ours / peer, isRate: true };
}

/** Of several runs of a race, each figure where it is worst for us. */
export function worstOf(runs) {
  const cost = ({ ours, ratio = ours, isRate }) => (isRate ? -ratio : ratio);
  return mapValues(runs[0], (_, key) =>
    runs.map((run) => run[key]).reduce((a, b) => (cost(b) > cost(a) ? b : a)),
  );
}

export function printTable(figures) {
  const cells = ({ title, ours, peer, against, ratio, note }) =>
    [title, short(ours), short(peer), against, ratio && `${short(ratio)}x`, note].map(
      (it) => it ?? "",
    );
  const head = ["measure", "ours", "against", "which is", "ratio", "note"];
  for (const row of [head, head.map(() => "---"), ...Object.values(figures).map(cells)]) {
    console.log(`| ${row.join(" | ")} |`);
  }
}
