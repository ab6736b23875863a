/** Which files of a folder are not its documents, and why. */
import { closeSync, openSync, readSync, type Stats } from "node:fs";
import { HEAD_BYTES, type Privacy, privacyOfText } from "../../importers/private";
import { findPrintPage, isPage, kindOfPage } from "./site";

/** A file that changed so lately may change again within the same tick of its disk's clock. */
const SETTLING_MS = 2000;
const UNSETTLED = "~";

export type Reason = Privacy | "link" | "asset" | "redirect" | "unlisted" | "print";

export interface Candidate {
  location: string;
  relative: string;
  size: number;
  stamp: string;
  reason?: Reason;
}

/** It changes whenever the file does. */
export function stampOf({ dev, ino, size, mtimeMs, ctimeMs }: Stats): string {
  const isRecent = Date.now() - ctimeMs < SETTLING_MS;
  return [dev, ino, size, mtimeMs, ctimeMs].join() + (isRecent ? UNSETTLED : "");
}

export function isSettled(stamp?: string): boolean {
  return stamp !== undefined && !stamp.endsWith(UNSETTLED);
}

/** Reads the first lines of each file, once for as long as it stays the same. */
export class Inspector {
  readonly #head = new Uint8Array(HEAD_BYTES);
  readonly #known = new Map<string, { stamp: string; reason?: Reason }>();

  inspect(location: string, stamp: string): Reason | undefined {
    const known = this.#known.get(location);
    if (known?.stamp === stamp && isSettled(stamp)) return known.reason;
    // For so many small reads, Node's promises would cost more than the reading.
    const file = openSync(location, "r");
    try {
      const bytes = this.#head.subarray(0, readSync(file, this.#head));
      const reason = privacyOfText({ bytes }) ?? (isPage(location) ? kindOfPage(bytes) : undefined);
      this.#known.set(location, { stamp, reason });
      return reason;
    } finally {
      closeSync(file);
    }
  }
}

/** `noindex` singles out a page only in a site that does not ask it of them all. */
export async function judgePages(candidates: Candidate[], isSite: boolean): Promise<void> {
  const pages = candidates.filter(({ relative }) => isPage(relative));
  const unlisted = pages.filter(({ reason }) => reason === "unlisted");
  const isOfAll =
    pages.every(({ reason }) => reason) || unlisted.some((it) => it.relative === "index.html");
  if (!isSite || isOfAll) for (const page of unlisted) page.reason = undefined;
  const joined = isSite && (await findPrintPage(pages.filter(({ reason }) => !reason)));
  if (joined) joined.reason = "print";
}
