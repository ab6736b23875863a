import type { Answer, Sentence } from "../types.js";

const NEAREST_SHOWN = 3;
/** A pattern for a whole section would take seconds to compile. */
const LONGEST_CANDIDATE = 400;

export interface InPassage {
  before: string;
  /** The sentence's value or its words, if it copied them, and else its quote. */
  candidate: string;
  after: string;
}

/** The passage that a sentence was drawn from, cut around its candidate. */
export function inPassage({ passages }: Pick<Answer, "passages">, sentence: Sentence): InPassage {
  const [citation] = sentence.citations;
  if (!citation) return { before: "", candidate: "", after: "" };
  const { quote, document, start } = citation;
  const passage = passages.find(
    (it) => it.document === document && it.text.startsWith(quote, start - it.start),
  );
  const [text, quoteAt] = passage ? [passage.text, start - passage.start] : [quote, 0];
  const own = copiedIn(quote, sentence.value ?? sentence.text);
  const from = quoteAt + (own?.index ?? 0);
  const to = from + (own?.[0] ?? quote).length;
  return { before: text.slice(0, from), candidate: text.slice(from, to), after: text.slice(to) };
}

/** Where `quote` has the words of `text`. */
export function copiedIn(quote: string, text: string): RegExpExecArray | null {
  const copied = text.replace(/\.$/, "");
  // A bare yes or no is the model's own word, wherever the passage has one too.
  if (/^(yes|no|)$/i.test(copied) || copied.length > LONGEST_CANDIDATE) return null;
  // Any sign stands for any other, since the model writes curly quotation marks as straight ones.
  const pattern = copied.replace(/[^\p{L}\p{N}]/gu, "[^\\p{L}\\p{N}]");
  return new RegExp(`(?<![\\p{L}\\p{N}])${pattern}(?![\\p{L}\\p{N}])`, "iu").exec(quote);
}

/** What a decline shows: the best passages of the search, which were read first. */
export function nearest({ passages }: Pick<Answer, "passages">): Answer["passages"] {
  return passages.slice(0, NEAREST_SHOWN);
}
