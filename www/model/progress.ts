import type { Progress } from "selfrag";

const REPORT_EVERY_MS = 150;
/** A rate over less time than this is mostly noise. */
const SETTLING_MS = 1000;

export interface Loading {
  done: number;
  total: number;
  /** Some of it has come from the network. */
  isDownload: boolean;
  msLeft?: number;
}

/** Sums the three models' progress, and estimates the time left from the download so far. */
export function trackLoading(total: number, report: (loading: Loading) => void) {
  const parts = new Map<string, number>();
  let download: { since: number; bytes: number } | undefined;
  let reportedAt = -Infinity;
  return (progress: Progress) => {
    if (progress.stage !== "download" && progress.stage !== "load") return;
    const now = performance.now();
    const gained = progress.done - (parts.get(progress.name) ?? 0);
    parts.set(progress.name, progress.done);
    if (progress.stage === "download") (download ??= { since: now, bytes: 0 }).bytes += gained;
    if (now - reportedAt < REPORT_EVERY_MS && progress.done < progress.total) return;
    reportedAt = now;
    const done = [...parts.values()].reduce((sum, bytes) => sum + bytes);
    const msLeft =
      download && now - download.since > SETTLING_MS
        ? ((total - done) * (now - download.since)) / download.bytes
        : undefined;
    report({ done, total, isDownload: download !== undefined, msLeft });
  };
}
