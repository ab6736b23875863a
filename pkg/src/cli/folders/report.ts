/** What the commands say of the files that they took and left. */
import type { ErrorCode } from "../../error";
import { say } from "../progress";
import type { Listing } from "./find";
import type { Reason } from "./judge";

export type Counts = Record<"added" | "unchanged" | "dropped" | "skipped" | "closed", number> & {
  /** Of the last file that was skipped. */
  fault?: ErrorCode;
};

const NAMES_SHOWN = 10;

const REASONS: Record<Reason, string> = {
  secret: "as keys or passwords",
  draft: "as drafts",
  hidden: "as hidden",
  "code or data": "as not documents",
  link: "as links to what is not among the documents",
  asset: "as a site's assets",
  redirect: "as redirects",
  unlisted: "as marked noindex",
  print: "as a copy of the other pages",
};

export function describeLeftOut({ leftOut }: Listing): string[] {
  return Object.entries(REASONS).flatMap(([reason, words]) => {
    const names = leftOut.filter((it) => it.reason === reason).map(({ source }) => source);
    return names.length > 0 ? `Left out ${words}: ${listSome(names)}` : [];
  });
}

export function describeCounts({ added, unchanged, dropped, skipped, closed }: Counts): string {
  const counts = `${added} indexed, ${unchanged} unchanged, ${dropped} dropped, ${skipped} skipped`;
  return closed > 0 ? `${counts}, ${closed} not opened` : counts;
}

/** A library holds no originals, so only `index` can read them again. */
export function nameOutdated(documents: { source: string; outdated?: boolean }[]): void {
  const names = documents.filter(({ outdated }) => outdated).map(({ source }) => source);
  if (names.length === 0) return;
  say(`An older selfrag read these, and may have misread them: ${listSome(names)}`);
  say('Run "selfrag index" on their files again.');
}

export function listSome(names: string[]): string {
  const more = names.length - NAMES_SHOWN;
  return names.slice(0, NAMES_SHOWN).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
