import { type Sentence, type Support, verdictOf } from "selfrag";

export const BACKENDS = { webgpu: "WebGPU", cpu: "the CPU" };

/** The reflection tokens, which are the model's own and not yet a verdict. */
export const VERDICTS: Record<Support, string> = {
  full: "Supported",
  partial: "Partly supported",
  none: "Not supported",
  unchecked: "Not checked",
};

export function labelOf(sentence: Sentence): string {
  return sentence.sure && !sentence.finding ? VERDICTS.full : verdictOf(sentence);
}

export function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}

/** The first few, and how many more. */
export function someOf(names: string[], shown = 3): string {
  const more = names.length - shown;
  return names.slice(0, shown).join(", ") + (more > 0 ? ` and ${more} more` : "");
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

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
