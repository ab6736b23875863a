import { type Sentence, verdictOf } from "selfrag";

export { count, percent } from "../pkg/src/presentation/figures";

export const BACKENDS = { webgpu: "WebGPU", cpu: "the CPU" };

export function labelOf(sentence: Sentence): string {
  return sentence.sure && !sentence.finding ? "Supported" : verdictOf(sentence);
}

/** The first few, and how many more. */
export function someOf(names: string[], shown = 3): string {
  const more = names.length - shown;
  return names.slice(0, shown).join(", ") + (more > 0 ? ` and ${more} more` : "");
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
