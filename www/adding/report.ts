import type { DocumentInfo } from "selfrag";
import { count, someOf } from "../words";
import type { Outcome } from "./admit";

/** What became of a run of additions. */
export class Report {
  readonly #names: Record<Outcome | "skipped", string[]> = {
    added: [],
    renamed: [],
    replaced: [],
    reread: [],
    unchanged: [],
    skipped: [],
  };

  note(name: string, outcome: Outcome | "skipped"): void {
    this.#names[outcome].push(name);
  }

  describe(library: string): string {
    const { added, renamed, replaced, reread, unchanged, skipped } = this.#names;
    const list = (lead: string, names: string[]) => names.length > 0 && `${lead} ${someOf(names)}.`;
    const fresh = added.length + renamed.length;
    const sentences = [
      fresh > 0 && `Added ${count(fresh, "document")} to “${library}”.`,
      list("Kept beside one of the same name:", renamed),
      list("Replaced", replaced),
      reread.length > 0 && `Read ${count(reread.length, "document")} again.`,
      list("Already there:", unchanged),
      list("Skipped", skipped),
    ];
    return sentences.filter(Boolean).join(" ");
  }
}

export function describeGaps({ unread }: DocumentInfo): string {
  const parts = unread.map(({ part, reason }) => `${part} (${reason.replace(/\.$/, "")})`);
  return `could not read ${someOf(parts)}.`;
}
