import type { Place } from "selfrag";

/** Where in its document a text stands. */
export function within({ page, heading, clause, quote }: Place & { quote?: string }): string {
  // A numbered heading or paragraph starts with its clause's number already.
  const starts = [...(heading?.split(" > ") ?? []), quote ?? ""];
  const isShown = !clause || starts.some((it) => startsWithClause(it, clause));
  return [page && `page ${page}`, heading?.replaceAll(" > ", " › "), !isShown && clause]
    .filter(Boolean)
    .join(" · ");
}

/** As in "4. Rent", "4) Rent" or "Section 4: Rent", but not "4.2 Rent". */
function startsWithClause(text: string, clause: string): boolean {
  const number = clause.replace(/[.)]$/, "").replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  return new RegExp(`^\\W*(\\p{L}+\\.? )?\\W*${number}(?!\\.?\\w)`, "iu").test(text);
}
