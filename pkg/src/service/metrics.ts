/** Prometheus's text format. No label holds an identity, a domain or any text of a caller's. */
import type { Answer, SourceFailure, Step, Support } from "../types";

const FAMILIES = {
  requests_total: ["counter", "Requests, by route and status."],
  request_seconds: ["histogram", "Time to a result, with the wait."],
  outcomes_total: ["counter", "Answers, by how they ended."],
  retrievals_per_question: ["histogram", "Retrievals made for one answer."],
  reflection_tokens_total: ["counter", "Reflection tokens that the model chose."],
  source_failures_total: ["counter", "Calls in which a source did not answer."],
  cache_hits_total: ["counter", "Prompts whose first verdict was known already."],
  cache_misses_total: ["counter", "Prompts that had to be read."],
  requests_running: ["gauge", "Requests that are being worked on."],
  requests_waiting: ["gauge", "Requests in the queue."],
  memory_bytes: ["gauge", "The size of the WebAssembly memories."],
  audit_lines: ["gauge", "The number of the audit log's last line."],
} as const;

const BUCKETS = {
  request_seconds: [0.01, 0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 32, 64],
  retrievals_per_question: [0, 1, 2, 3, 4, 8],
};

const SUPPORT: Partial<Record<Support, string>> = {
  full: "[Fully supported]",
  partial: "[Partially supported]",
  none: "[No support / Contradictory]",
};
const NEXT = { stop: undefined, continue: "[Continue to Use Evidence]", retrieve: "[Retrieval]" };

type Family = keyof typeof FAMILIES;
type Labels = Record<string, string | number>;

export class Metrics {
  readonly #series = new Map<Family, Map<string, number>>();

  count(family: Family, labels: Labels = {}, by = 1, suffix = ""): void {
    const quote = (value: unknown) =>
      String(value).replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n");
    const pairs = Object.entries(labels).map(([name, value]) => `${name}="${quote(value)}"`);
    const key = suffix + (pairs.length > 0 ? `{${pairs}}` : "");
    const series = this.#series.get(family) ?? new Map<string, number>();
    this.#series.set(family, series.set(key, (series.get(key) ?? 0) + by));
  }

  observe(family: keyof typeof BUCKETS, value: number, labels: Labels = {}): void {
    for (const le of BUCKETS[family])
      this.count(family, { ...labels, le }, +(value <= le), "_bucket");
    this.count(family, { ...labels, le: "+Inf" }, 1, "_bucket");
    this.count(family, labels, value, "_sum");
    this.count(family, labels, 1, "_count");
  }

  noteAnswer({ outcome, stats, trace }: Answer): void {
    this.count("outcomes_total", { outcome });
    this.observe("retrievals_per_question", stats.retrievals);
    for (const step of trace) {
      if (step.step === "unavailable") this.count("source_failures_total", { source: step.origin });
      for (const token of tokensOf(step))
        if (token) this.count("reflection_tokens_total", { token });
    }
  }

  noteFailures<T extends { unavailable?: SourceFailure[] }>(result: T): T {
    for (const { origin } of result.unavailable ?? [])
      this.count("source_failures_total", { source: origin });
    return result;
  }

  /** `readings` are the values that are kept elsewhere. */
  render(readings: Partial<Record<Family, number>>): string {
    const lines = Object.entries(FAMILIES).flatMap(([family, [type, help]]) => {
      const [name, reading] = [`selfrag_${family}`, readings[family as Family]];
      const series = reading === undefined ? this.#series.get(family as Family) : [["", reading]];
      const samples = [...(series ?? [])].map(([key, value]) => `${name}${key} ${value}`);
      return [`# HELP ${name} ${help}`, `# TYPE ${name} ${type}`, ...samples];
    });
    return `${lines.join("\n")}\n`;
  }
}

function tokensOf(step: Step): (string | undefined)[] {
  if (step.step === "decide") return [step.retrieve ? "[Retrieval]" : "[No Retrieval]"];
  if (step.step === "critique") return [step.relevance >= 0.5 ? "[Relevant]" : "[Irrelevant]"];
  if (step.step !== "generate") return [];
  // The trace has only the expected utility, from -1 to 1, so this is the token nearest to it.
  const utility = `[Utility:${Math.round(3 + 2 * (step.scores.utility ?? 0))}]`;
  return [SUPPORT[step.support], utility, NEXT[step.next]];
}
