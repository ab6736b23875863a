/** @import { Answer, RunEvent } from "../selfrag/index.js" */
import { announce, element } from "../dom.js";
import { BACKENDS, count, messageOf, VERDICTS } from "../words.js";
import { nearestPassages, sentenceCard } from "./evidence.js";
import { stepRow } from "./steps.js";

/** Within this distance of the page's end, the reader is taken to be following along. */
const FOLLOWING_PX = 160;

/** One question on the page: its steps, its draft, and then its answer. */
export class Turn {
  #summary = element("summary", "", "How it decided");
  #steps = element("ol");
  #reasoning = element("details", "steps", this.#summary, this.#steps);
  #result = element("div", "result");
  #draft = element("p", "draft");
  #article = element("article", "turn");

  /**
   * @param {HTMLElement} parent
   * @param {string} question
   */
  constructor(parent, question) {
    this.#reasoning.open = this.#reasoning.hidden = true;
    this.#article.ariaBusy = "true";
    this.#article.append(element("h2", "", question), this.#reasoning, this.#result, this.#draft);
    parent.append(this.#article);
    scrollToEnd();
  }

  /** @param {string} activity */
  showActivity(activity) {
    this.#draft.replaceChildren(activity);
    announce(activity);
  }

  /** @param {RunEvent} event */
  showEvent(event) {
    this.#keepFollowing(() => {
      switch (event.type) {
        case "step":
          this.#reasoning.hidden = false;
          return this.#steps.append(stepRow(event));
        case "draft":
          return this.#draft.replaceChildren(`Draft: ${event.text}`);
        case "retract":
          return this.#draft.replaceChildren("Withdrawn: ", element("del", "", event.text));
        case "sentence":
          return this.#result.append(sentenceCard(event));
      }
    });
  }

  /**
   * @param {Answer} answer
   * @param {number} unread How many documents were still being added when it was asked.
   */
  showAnswer({ outcome, conflict, stop, text, sentences, passages, stats }, unread) {
    this.#summary.append(` · ${(stats.ms / 1000).toFixed(1)} s on ${BACKENDS[stats.backend]}`);
    const parts = [];
    if (outcome === "not_found") {
      const statement = element("p", "statement", text);
      parts.push(element("div", "card not-found", statement, ...nearestPassages(passages)));
    }
    if (conflict) parts.push(note("These documents disagree. Check which of them applies."));
    if (stop === "budget") parts.push(note("The answer reached a limit, and may be incomplete."));
    if (unread && outcome !== "direct") {
      parts.push(note(`${count(unread, "document")} had yet to be added when you asked.`));
    }
    this.#end(...parts);
    announce(sentences.map((it) => `${it.text} (${VERDICTS[it.support].label})`).join(" ") || text);
  }

  showStopped() {
    this.#end(note("Stopped."));
    announce("Stopped.");
  }

  /** @param {unknown} error */
  showError(error) {
    this.#end(element("p", "error", messageOf(error)));
    announce(messageOf(error));
  }

  fold() {
    this.#reasoning.open = false;
  }

  /** @param {HTMLElement[]} parts */
  #end(...parts) {
    this.#keepFollowing(() => {
      this.#draft.remove();
      this.#result.append(...parts);
    });
    this.#article.ariaBusy = "false";
  }

  /** @param {() => void} change */
  #keepFollowing(change) {
    const below = document.documentElement.scrollHeight - scrollY - innerHeight;
    change();
    if (below > FOLLOWING_PX) return;
    scrollToEnd();
    // A long answer is read from its start.
    if (this.#result.getBoundingClientRect().top < 0) this.#result.scrollIntoView();
  }
}

/** @param {string} text */
function note(text) {
  return element("p", "note", text);
}

function scrollToEnd() {
  scrollTo(0, document.documentElement.scrollHeight);
}
