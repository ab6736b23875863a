import { computed, signal } from "@preact/signals";
import type { Sentence } from "selfrag";
import { SentenceCard } from "../ask/evidence";
import { library } from "../library/libraries";
import { isNote } from "../library/notes";
import { documents, session, whenOpen } from "../model/session";
import { remembered } from "../records";
import { announce } from "../ui/notices";
import { count, messageOf, VERDICTS } from "../words";

const typed = remembered("text", "sessionStorage");
const result = signal<{ sentences?: Sentence[]; error?: string }>({});
export const checking = signal<AbortController>();

computed(() => library.value.id).subscribe(() => {
  checking.peek()?.abort();
  result.value = {};
});

export function CheckView() {
  const { sentences, error } = result.value;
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
          {checking.value && (
            <p class="activity">{session.value ? "Checking…" : "Waiting for the model…"}</p>
          )}
        </div>
      </form>
      {error && (
        <p class="error" role="alert">
          {error}
        </p>
      )}
      {sentences && (
        <section class="result" aria-labelledby="tally">
          <h3 id="tally">{summarise(sentences)}</h3>
          {sentences.map((sentence, index) => (
            <SentenceCard key={index} {...sentence} />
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
  result.value = {};
  try {
    const { rag } = await whenOpen(signal);
    // The model's own earlier words are no evidence.
    const originals = documents.value.filter((it) => !isNote(it)).map(({ id }) => id);
    if (originals.length === 0) throw new Error("This library has no documents to check against.");
    const { sentences } = await rag.verify(typed.value, {
      filter: { document: originals },
      signal,
    });
    result.value = { sentences };
    announce(summarise(sentences));
  } catch (error) {
    if (!signal.aborted) result.value = { error: messageOf(error) };
  } finally {
    checking.value = undefined;
  }
}

function summarise(sentences: Sentence[]): string {
  const parts = Object.entries(VERDICTS).flatMap(([support, label]) => {
    const { length } = sentences.filter((it) => it.support === support);
    return length ? `${length} ${label.toLowerCase()}` : [];
  });
  return `${count(sentences.length, "sentence")}: ${parts.join(", ")}`;
}
