/** `count` rows at even steps through `rows`, so that every run takes the same ones. */
export function sample(rows, count) {
  if (rows.length <= count) return rows;
  return Array.from({ length: count }, (_, at) => rows[Math.floor((at * rows.length) / count)]);
}

/** Undoes FEVER's tokenising. */
export function plainText(text) {
  return text
    .replace(/-L[RS]B- ?/g, "(")
    .replace(/ ?-R[RS]B-/g, ")")
    .replace(/`` ?| ?''/g, '"')
    .replace(/ ([,.;:!?]|'s\b|n't\b)/g, "$1");
}

function wordsOf(text) {
  const bare = text.toLowerCase().replace(/[!-/:-@[-`{-~]/g, "");
  return bare.split(/\s+/).filter((word) => word && !["a", "an", "the"].includes(word));
}

/** SQuAD's F1 over words, against the best of `golds`. Declining is the empty answer. */
export function f1(text, golds) {
  const said = wordsOf(text);
  const against = (gold) => {
    const wanted = wordsOf(gold);
    const size = said.length + wanted.length;
    const shared = said.filter((it) => wanted.includes(it) && wanted.splice(wanted.indexOf(it), 1));
    return size === 0 ? 1 : (2 * shared.length) / size;
  };
  return Math.max(...golds.map(against));
}

/** The share of a gold answer's words that `text` holds, for the best of `golds`. */
export function recall(text, golds) {
  const said = new Set(wordsOf(text));
  const shares = golds
    .map(wordsOf)
    .map((it) => it.filter((word) => said.has(word)).length / it.length);
  return Math.max(...shares);
}
