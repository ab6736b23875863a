/** @import { DocumentInput, Progress, SelfRag } from "../selfrag/index.js" */
import { announce, byId, hide } from "../dom.js";
import { count } from "../words.js";
import { reportFailure } from "./failures.js";

/**
 * A document that is read only when its turn comes.
 * @typedef {{ name: string, read: () => DocumentInput | Promise<DocumentInput> }} Addition
 */

const panel = byId("adding");
const title = byId("adding-name");
const bar = byId("adding-progress", HTMLProgressElement);
const detail = byId("adding-detail");

/** Adds documents one at a time, once the model is there, and shows how far it has come. */
export class AddQueue {
  /** @type {Addition[]} The first is the one being added. */
  #pending = [];
  #current = new AbortController();
  /** @type {Promise<void> | undefined} */
  #draining;
  #isOpen = false;
  #opening;
  #onAdded;

  /**
   * @param {Promise<SelfRag>} opening
   * @param {() => Promise<void>} onAdded
   */
  constructor(opening, onAdded) {
    this.#opening = opening;
    this.#onAdded = onAdded;
    byId("adding-cancel").addEventListener("click", () => this.#cancel());
  }

  get length() {
    return this.#pending.length;
  }

  async drained() {
    await this.#draining;
  }

  /** @param {Addition[]} additions */
  push(additions) {
    this.#pending = this.#pending.concat(additions);
    this.#show();
    this.#draining ??= this.#drain();
  }

  #cancel() {
    this.#pending = [];
    this.#current.abort();
    this.#show();
    announce("Adding was cancelled.");
  }

  async #drain() {
    const rag = await this.#opening;
    this.#isOpen = true;
    let [added, failed] = [0, 0];
    for (let next; (next = this.#pending[0]);) {
      const { signal } = (this.#current = new AbortController());
      this.#show();
      try {
        await rag.add(await next.read(), { signal, onProgress: (it) => this.#show(it) });
        added++;
        await this.#onAdded();
      } catch (error) {
        if (!signal.aborted) {
          failed++;
          reportFailure(next.name, error);
        }
      }
      if (!signal.aborted) this.#pending.shift();
    }
    this.#draining = undefined;
    this.#show();
    const failures = failed ? ` ${failed} failed: see the reasons under Documents.` : "";
    if (added || failed) announce(`Added ${count(added, "document")}.${failures}`);
  }

  /** @param {Progress} [progress] */
  #show(progress) {
    const [current] = this.#pending;
    if (!current) return hide(panel, byId("documents-heading"));
    panel.hidden = false;
    title.textContent = current.name;
    if (progress?.total) bar.value = progress.done / progress.total;
    else bar.removeAttribute("value");
    const activity = this.#isOpen ? describe(progress) : "Waiting for the model";
    detail.textContent = this.length > 1 ? `${activity} · ${this.length - 1} more to go` : activity;
  }
}

/** @param {Progress} [progress] */
function describe(progress) {
  if (!progress) return "Reading";
  const { stage, done, total } = progress;
  return stage === "embed"
    ? `Indexed ${done} of ${count(total, "passage")}`
    : `Reading ${done} of ${total}`;
}
