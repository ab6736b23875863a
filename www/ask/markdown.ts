import { escapeMarkdown, type Place, toMarkdown } from "selfrag";
import { session } from "../library/session";
import { isNote } from "../library/standing";
import { within } from "../source/within";
import type { Turn } from "../storage/schema";
import { remarksOn } from "./remarks";
import { stalenessOf } from "./staleness";

/** A conversation, with every warning that the page shows. */
export function conversationToMarkdown(turns: Turn[]): string {
  const blocks = turns.flatMap((turn) => [
    `## ${escapeMarkdown(turn.question.replace(/\s+/g, " "))}`,
    ...remarksOn(turn).map((remark) => `**${escapeMarkdown(remark)}**`),
    bodyOf(turn),
  ]);
  return `${blocks.join("\n\n")}\n`;
}

function bodyOf({ answer, outdated }: Turn): string {
  if (!answer) return "*Not finished.*";
  const isStale = !session.value || answer.sentences.some((it) => stalenessOf(it, outdated));
  return toMarkdown({ ...answer, sure: answer.sure && !isStale }, nameOf);
}

function nameOf(place: Place): string {
  const origin = isNote({ id: place.document }) ? "generated note" : place.ocr && "read by OCR";
  return [place.source, within(place), origin].filter(Boolean).join(" · ");
}
