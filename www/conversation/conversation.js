/** @import { AskOptions, SelfRag } from "../selfrag/index.js" */
/** @import { AddQueue } from "../documents/add-queue.js" */
import { byId, hide } from "../dom.js";
import { Turn } from "./turn.js";

const input = byId("question", HTMLInputElement);
const send = byId("send");
const stop = byId("stop");
const startOver = byId("start-over");
const turns = byId("turns");

/**
 * Runs the question box, and returns the function that asks.
 * @param {Promise<SelfRag>} opening
 * @param {AddQueue} queue
 * @param {() => Promise<void>} onAnswered The back end may have changed, if the GPU failed.
 */
export function startConversation(opening, queue, onAnswered) {
  /** @type {NonNullable<AskOptions["history"]>} */
  let history = [];
  /** @type {AbortController | undefined} */
  let running;
  /** @type {Turn | undefined} */
  let turn;
  let isOpen = false;
  opening.then(() => (isOpen = true));

  /** @param {string} question */
  async function ask(question) {
    if (running) return;
    const { signal } = (running = new AbortController());
    turn?.fold();
    showRunning();
    turn = new Turn(turns, question);
    try {
      if (!isOpen) {
        // Files dropped during the load are what an early question is about.
        turn.showActivity("Waiting for the model and your documents…");
        await Promise.race([opening.then(() => queue.drained()), whenAborted(signal)]);
        signal.throwIfAborted();
      }
      const unread = queue.length;
      turn.showActivity("Thinking…");
      const run = (await opening).ask(question, { history, signal });
      for await (const event of run) turn.showEvent(event);
      const answer = await run.answer;
      turn.showAnswer(answer, unread);
      history.push({ role: "user", content: question });
      history.push({ role: "assistant", content: answer.text });
      onAnswered();
    } catch (error) {
      if (signal.aborted) turn.showStopped();
      else turn.showError(error);
    } finally {
      running = undefined;
      showIdle();
    }
  }

  byId("ask").addEventListener("submit", (event) => {
    event.preventDefault();
    const question = input.value.trim();
    if (running || !question) return;
    input.value = "";
    ask(question);
  });
  stop.addEventListener("click", () => running?.abort());
  startOver.addEventListener("click", () => {
    history = [];
    turns.replaceChildren();
    byId("welcome").hidden = false;
    hide(startOver, input);
  });
  return ask;
}

function showRunning() {
  stop.hidden = false;
  if (byId("suggestions").contains(document.activeElement)) stop.focus();
  byId("suggestions").inert = true;
  hide(send, stop);
  byId("welcome").hidden = startOver.hidden = true;
}

function showIdle() {
  send.hidden = startOver.hidden = byId("suggestions").inert = false;
  hide(stop, send);
}

/** @param {AbortSignal} signal */
function whenAborted(signal) {
  return new Promise((resolve) => signal.addEventListener("abort", resolve));
}
