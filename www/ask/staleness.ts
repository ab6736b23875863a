import type { Sentence } from "selfrag";
import { documentsById, standingOf } from "../library/standing";

/** Why a sentence's verdict no longer holds. `outdated` are as in its turn. */
export function stalenessOf({ citations }: Sentence, outdated: string[] = []): string | undefined {
  const standing = standingOf(citations);
  if (standing === "removed") return "Source removed";
  if (standing === "changed") return "Source changed";
  const isReread = (id: string) => documentsById.value.get(id)?.outdated === false;
  const cited = citations.map(({ document }) => document);
  return cited.some((id) => outdated.includes(id) && isReread(id))
    ? "Source read again"
    : undefined;
}
