import { documentsById, isNote, standingOf } from "../library/standing";
import type { Turn } from "../storage/schema";
import { count, someOf } from "../words";
import { stalenessOf } from "./staleness";

/** The library has changed under what the answer quotes. */
export function isStale({ answer, outdated }: Turn): boolean {
  if (answer?.outcome === "not_found") {
    return ["changed", "removed"].includes(standingOf(answer.passages));
  }
  return Boolean(answer?.sentences.some((it) => stalenessOf(it, outdated)));
}

/** What the app knows about an answer, and the answer itself does not. */
export function remarksOn(turn: Turn): string[] {
  const { answer, unread, ticked = [] } = turn;
  if (!answer) return [];
  const citations = answer.sentences.flatMap((it) => it.citations);
  const infoOf = (id: string) => documentsById.value.get(id);
  const isOld = (id: string) => infoOf(id)?.outdated && !isNote({ id });
  const remarks = [
    isStale(turn) &&
      "A source has changed or been removed since this answer, which may no longer hold.",
    citations.some(({ document }) => isNote({ id: document })) &&
      "The documents gave no answer. This rests on a note that you kept.",
    citations.some(({ document }) => isOld(document)) &&
      "An older version of this app read the source, so check the quote against the file.",
    unread && `${count(unread, "document")} had yet to be read when you asked.`,
    answer.outcome === "not_found" &&
      ticked.length > 0 &&
      `Only ${someOf(ticked.map((id) => infoOf(id)?.source ?? id))} ${ticked.length > 1 ? "were" : "was"} asked.`,
  ];
  return remarks.filter((it) => typeof it === "string");
}
