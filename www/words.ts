import type { Place, Support } from "selfrag";

export const BACKENDS = { webgpu: "WebGPU", cpu: "the CPU" };

export const VERDICTS: Record<Support, string> = {
  full: "Supported",
  partial: "Partly supported",
  none: "Not supported",
  unchecked: "Not checked",
};

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

export function size(bytes: number): string {
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(1)} GB`;
  return bytes >= 1e6 ? `${Math.round(bytes / 1e6)} MB` : `${Math.round(bytes / 1e3)} kB`;
}

export function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(1)} s`;
}

/** Where in its document a text stands. */
export function within({ page, heading, clause }: Place): string {
  const isInHeading = heading?.split(" > ").some((it) => it.startsWith(`${clause} `));
  return [page && `page ${page}`, heading?.replaceAll(" > ", " › "), !isInHeading && clause]
    .filter(Boolean)
    .join(" · ");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
