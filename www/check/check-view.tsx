import { computed, signal } from "@preact/signals";
import type { Sentence } from "selfrag";
import { StatementCard } from "../ask/evidence";
import { ScopeButton } from "../documents/scope-button";
import { library, libraryId } from "../library/libraries";
import { documents, refresh, session, whenOpen } from "../library/session";
import { isNote } from "../library/standing";
import { originalsAmong, ticked } from "../library/ticked";
import { rememberedInTab } from "../storage/settings";
import { announce } from "../ui/notices";
import { count, messageOf } from "../words";

const typed = rememberedInTab("text");
export const checking = signal<AbortController>();

/** What is checked against. It differs whenever a verdict might. */
const basis = computed(() => {
  const originals = documents.value.filter((it) => !isNote(it));
  return JSON.stringify([ticked.value, originals.map((it) => [it.id, it.version, it.outdated])]);
});
const result = signal<{ text: string; basis: string; sentences?: Sentence[]; error?: string }>();

libraryId.subscribe(() => {
  checking.value?.abort();
  result.value = undefined;
});

export function CheckView() {
  const changed =
    result.value &&
    ((result.value.text !== typed.value && "The text has") ||
      (result.value.basis !== basis.value && "The documents have"));
  const { sentences, error } = (!changed && result.value) || {};
  return (
    <div class="view">
      <div class="heading">
        <div>
          <h2>Check a text</h2>
          <p class="note">
            Paste a draft, a summary or another model's answer. Each sentence is judged against “
            {library.value.name}”, without its generated notes.
          </p>
        </div>
      </div>
      <form class="check" onSubmit={submit}>
        <textarea
          aria-label="Text to check"
          placeholder={
            library.value.kind === "sample"
              ? "Dogs are welcome on a lead. A half plot costs £50 a year."
              : ""
          }
          rows={6}
          required
          value={typed.value}
          onInput={({ currentTarget }) => (typed.value = currentTarget.value)}
        />
        <div class="buttons">
          <button class={checking.value ? "" : "primary"} formNoValidate={Boolean(checking.value)}>
            {checking.value ? "Stop" : "Check"}
          </button>
          <ScopeButton />
          {checking.value && (
            <p class="activity">{session.value ? "Checking…" : "Waiting for the model…"}</p>
          )}
        </div>
      </form>
      {changed && <p class="remark">{changed} changed. Check again.</p>}
      {error && (
        <p class="error" role="alert">
          {error}
        </p>
      )}
      {sentences && (
        <section class="result" aria-labelledby="tally">
          <h3 id="tally">{summarise(sentences)}</h3>
          {sentences.map((sentence, index) => (
            <StatementCard key={index} sentence={sentence} />
          ))}
        </section>
      )}
    </div>
  );
}

async function submit(event: Event): Promise<void> {
  event.preventDefault();
  if (checking.value) return checking.value.abort();
  const { signal } = (checking.value = new AbortController());
  const asked = { text: typed.value, basis: basis.value };
  result.value = undefined;
  try {
    await refresh();
    const { rag } = await whenOpen(signal);
    asked.basis = basis.value;
    if (documents.value.every(isNote))
      throw new Error("This library has no documents to check against.");
    const filter = originalsAmong(ticked.value);
    const { sentences } = await rag.verify(asked.text, { filter, signal });
    result.value = { ...asked, sentences };
    announce(summarise(sentences));
  } catch (error) {
    if (!signal.aborted) result.value = { ...asked, error: messageOf(error) };
  } finally {
    checking.value = undefined;
  }
}

function summarise(sentences: Sentence[]): string {
  const kindOf = ({ finding, sure }: Sentence) =>
    finding === "supported" && !sure ? "unsure" : (finding ?? "unchecked");
  const parts = ["supported", "unsure", "contradicted", "unstated", "unchecked"].flatMap((kind) => {
    const { length } = sentences.filter((it) => kindOf(it) === kind);
    return length ? `${length} ${kind === "unstated" ? "not stated" : kind}` : [];
  });
  return `${count(sentences.length, "sentence")}: ${parts.join(", ")}`;
}
