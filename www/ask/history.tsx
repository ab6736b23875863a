import { useRef } from "preact/hooks";
import { chosenConversation, conversations, deleteConversation } from "../library/turns";
import type { Turn } from "../storage/schema";
import { inquire } from "../ui/dialog";
import { Icon, IconButton } from "../ui/icon";
import { warn } from "../ui/notices";
import { show } from "../view";
import { running, stop } from "./asking";

/** A list in the sidebar, which on a phone is behind a button. */
export function History() {
  const panel = useRef<HTMLElement>(null);
  function choose(conversation: string) {
    chosenConversation.value = conversation;
    show("ask");
    panel.current?.togglePopover(false);
  }
  return (
    <>
      <button class="quiet history-button" popovertarget="history" aria-label="Conversations">
        <Icon name="history" />
      </button>
      <section
        id="history"
        class="history"
        popover="auto"
        tabIndex={-1}
        aria-labelledby="history-heading"
        ref={panel}
      >
        <div class="row">
          <h2 id="history-heading" class="label">
            Conversations
          </h2>
          <IconButton name="plus" label="New conversation" onClick={() => choose("")} />
        </div>
        {conversations.value.length === 0 && <p class="note">None in this library yet.</p>}
        <ul>
          {conversations.value.map((turns) => {
            const [{ conversation, question }] = turns;
            return (
              <li key={conversation} class="row">
                <button
                  class="name"
                  title={question}
                  aria-current={conversation === chosenConversation.value}
                  onClick={() => choose(conversation)}
                >
                  {question}
                </button>
                <IconButton
                  name="trash"
                  label={`Delete “${question}”`}
                  onClick={() => remove(turns).catch(warn)}
                />
              </li>
            );
          })}
        </ul>
      </section>
    </>
  );
}

async function remove(turns: [Turn, ...Turn[]]): Promise<void> {
  const [{ question }] = turns;
  if (!(await inquire("Delete this conversation?", "Delete", <p>“{question}”</p>))) return;
  if (turns.some(({ id }) => id === running.value?.turn)) stop();
  await deleteConversation(turns[0]);
}
