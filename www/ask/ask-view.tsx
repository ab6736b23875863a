import { useLayoutEffect, useRef } from "preact/hooks";
import { ScopeButton } from "../documents/scope-button";
import { isUsers, library } from "../library/libraries";
import { documents } from "../library/session";
import { chosenConversation, thread } from "../library/turns";
import { rememberedInTab } from "../storage/settings";
import { AddButtons, addFiles } from "../transfer/add-buttons";
import { FileButton } from "../ui/file-button";
import { Icon } from "../ui/icon";
import { toast, warn } from "../ui/notices";
import { count } from "../words";
import { ask, running, stop } from "./asking";
import { conversationToMarkdown } from "./markdown";
import { TurnCard } from "./turn";

/** The package's limit. */
const MAX_QUESTION_CHARS = 1000;
const typed = rememberedInTab("question");

export function AskView() {
  const turns = thread.value;
  const list = useRef<HTMLDivElement>(null);
  const last = turns.at(-1);
  useLayoutEffect(() => {
    // Until there is a model, the top of the page says what to do.
    (document.querySelector(".setup") ?? list.current?.lastElementChild)?.scrollIntoView();
  }, [last?.id]);
  useLayoutEffect(() => {
    // An answer is brought into view, unless the reader has gone back to an earlier one.
    const turn = list.current?.lastElementChild;
    if (last?.answer && turn && turn.getBoundingClientRect().top < innerHeight)
      turn.scrollIntoView();
  }, [Boolean(last?.answer)]);
  return (
    <>
      <div class="view thread">
        {turns.length === 0 && <Welcome />}
        <div class="turns" ref={list}>
          {turns.map((turn) => (
            <TurnCard key={turn.id} turn={turn} />
          ))}
        </div>
        <Suggestions />
      </div>
      <Composer />
    </>
  );
}

function Welcome() {
  const { kind, name } = library.value;
  const held = documents.value.length;
  return (
    <section class="welcome">
      <h2>{kind === "site" ? name : "Ask your own documents"}</h2>
      <p>
        A small model reads {held && kind !== "sample" ? count(held, "document") : "them"} here, on
        this device. Each answer comes with a quote. Where the model is unsure, it says so and shows
        you the passage.
      </p>
      {kind === "sample" && (
        <p>
          Try the sample, the rules of a community garden, or{" "}
          <FileButton class="link" input={{ multiple: true }} onPick={addFiles}>
            add your own files
          </FileButton>
          .
        </p>
      )}
      {isUsers(library.value) && held === 0 && <AddButtons />}
    </section>
  );
}

function Suggestions() {
  const asked = thread.value.map(({ question }) => question);
  const questions = library.value.questions?.filter((it) => !asked.includes(it)) ?? [];
  function take(question: string) {
    // Its button goes. The focus moves to Stop, since the field would raise a phone's keyboard.
    document.querySelector<HTMLElement>(".composer button")?.focus();
    ask(question);
  }
  if (running.value || questions.length === 0) return null;
  return (
    <div class="buttons suggestions" role="group" aria-label="Suggested questions">
      {questions.map((question) => (
        <button key={question} onClick={() => take(question)}>
          {question}
        </button>
      ))}
    </div>
  );
}

function Composer() {
  const hasTurns = thread.value.length > 0;
  const question = typed.value.trim();
  const excess = question.length - MAX_QUESTION_CHARS;
  function submit(event: Event) {
    event.preventDefault();
    if (!question || excess > 0) return;
    if (running.value) return toast("One question at a time. Wait for the answer, or press Stop.");
    typed.value = "";
    ask(question);
  }
  function stopIfRunning(event: Event) {
    if (!running.value) return;
    event.preventDefault();
    stop();
  }
  return (
    <form class="composer" onSubmit={submit}>
      {excess > 0 && (
        <p class="error" role="alert">
          A question can have {count(MAX_QUESTION_CHARS, "character")}. Shorten it by {excess}, or
          add the text as a document and ask about that.
        </p>
      )}
      <div class="field">
        <input
          aria-label="Question"
          placeholder={hasTurns ? "Ask a follow-up" : "Ask a question"}
          autocomplete="off"
          enterkeyhint="send"
          aria-invalid={excess > 0}
          value={typed.value}
          onInput={({ currentTarget }) => (typed.value = currentTarget.value)}
        />
        {/* One button, so that it keeps the focus. */}
        <button
          type={running.value ? "button" : "submit"}
          class={running.value ? "" : "primary"}
          onClick={stopIfRunning}
        >
          {running.value ? "Stop" : "Ask"}
        </button>
      </div>
      <div class="row">
        <ScopeButton />
        {!hasTurns && <p class="note">English only. It can be wrong, so read the quote.</p>}
        {hasTurns && (
          <div class="buttons">
            <button type="button" class="quiet" onClick={() => copy().catch(warn)}>
              <Icon name="copy" /> Copy as Markdown
            </button>
            <button type="button" class="quiet" onClick={startOver}>
              <Icon name="plus" /> Start over
            </button>
          </div>
        )}
      </div>
    </form>
  );
}

function startOver(): void {
  chosenConversation.value = "";
  document.querySelector<HTMLElement>(".composer input")?.focus();
}

async function copy(): Promise<void> {
  await navigator.clipboard.writeText(conversationToMarkdown(thread.value));
  toast("Copied the conversation, with its citations.");
}
