import { SCRIPT_MS, unlessSilent } from "../engine/retries";
import type { SelfRagError } from "../error.js";
import { nearest } from "../presentation/passage";
import type { Answer, Passage, Place, RunEvent } from "../types.js";
import { adviceFor } from "./advice";
import { make } from "./dom";
import { keepKeys } from "./keys";
import { fill, LABELS, type Labels, type Say } from "./labels.js";
import { type Context, renderAnswer, renderPassage } from "./render";
import type { Reply, SharedModel, Size } from "./shared-model";
import { View } from "./view";

const TYPING_PAUSE_MS = 120;

/** Each event's `detail`. They bubble. */
export interface AskEvents {
  "selfrag-search": { query: string; passages: Passage[] };
  "selfrag-offer": { bytes: number };
  "selfrag-progress": { done: number; total: number };
  "selfrag-answer": { question: string; answer: Answer };
  "selfrag-error": { error: SelfRagError | Error };
}

type Events = { [Name in keyof AskEvents]: CustomEvent<AskEvents[Name]> };

declare global {
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type
  interface GlobalEventHandlersEventMap extends Events {}
}

// Apart from its uses, so that a site's bundler does not take them for files to copy.
const script = import.meta.url;
const Parent: typeof HTMLElement = globalThis.HTMLElement ?? class {};

const megabytes = (bytes: number) => Math.round(bytes / 1e6);

/** A box that searches a site's pages as the visitor types, and answers from them on request. */
export class SelfRagAsk extends Parent {
  static readonly observedAttributes = ["labels"];

  readonly #view = new View(this.attachShadow({ mode: "open" }));
  #labels = LABELS;
  #asking?: AbortController;
  #connection?: AbortController;
  #typing?: ReturnType<typeof setTimeout>;
  /** Counts what the list has been asked to show, so that a slow search never replaces a later. */
  #listings = 0;

  readonly #say: Say = (label, values) => fill(String(this.#labels[label]), values);

  constructor() {
    super();
    const { form, input, stop } = this.#view;
    this.#view.label(this.#say);
    input.oninput = () => {
      clearTimeout(this.#typing);
      this.#typing = setTimeout(() => this.#search(input.value.trim()), TYPING_PAUSE_MS);
    };
    form.onsubmit = (event) => {
      event.preventDefault();
      void this.ask(input.value);
    };
    stop.onclick = () => this.stop();
  }

  connectedCallback(): void {
    keepKeys(
      this,
      (event) => this.#onKey(event),
      (this.#connection = new AbortController()).signal,
    );
    // What a page set before this class was defined hides the setter.
    if (!Object.hasOwn(this, "labels")) return;
    const { labels } = this;
    Reflect.deleteProperty(this, "labels");
    this.labels = labels;
  }

  disconnectedCallback(): void {
    this.#connection?.abort();
    this.stop();
  }

  attributeChangedCallback(_: string, __: unknown, json: string | null): void {
    try {
      this.labels = JSON.parse(json ?? "{}");
    } catch (cause) {
      reportError(new Error("The labels attribute of <selfrag-ask> is not JSON.", { cause }));
    }
  }

  /** The words on show. Those that are left out stay English. */
  get labels(): Labels {
    return { ...this.#labels };
  }

  set labels(labels: Partial<Labels>) {
    this.#labels = { ...LABELS, ...labels };
    this.#view.label(this.#say);
  }

  override focus(options?: FocusOptions): void {
    this.#view.input.focus(options);
  }

  /** As if the visitor had asked. Gives nothing if they decline or stop it, or if it fails. */
  async ask(question: string): Promise<Answer | undefined> {
    const view = this.#view;
    question = view.input.value = question.trim();
    if (!question) return undefined;
    this.stop();
    const { signal } = (this.#asking = new AbortController());
    view.answer.replaceChildren();
    view.enter("answering", this.#say("searching"));
    try {
      clearTimeout(this.#typing);
      await this.#list(question);
      const model = await this.#model();
      const size = await model.sizeFor(question, signal);
      signal.throwIfAborted();
      if (size.missing > 0 && !model.isAllowed) {
        if (await this.#offer(size, signal)) model.isAllowed = true;
        else model.keepOlder();
        // The visitor may have changed the question while the offer stood.
        return await this.ask(view.input.value.trim() || question);
      }
      const reply = await this.#answer(model, question, size, signal);
      signal.throwIfAborted();
      this.#finish();
      this.#show(question, reply);
      return reply.answer;
    } catch (error) {
      if (signal.aborted) return undefined;
      this.#finish();
      view.answer.replaceChildren();
      this.#fail(error as Error, () => this.ask(view.input.value.trim() || question));
      return undefined;
    }
  }

  /** Stops an answer or a download. What has been downloaded is kept. */
  stop(): void {
    if (!this.#asking) return;
    this.#asking.abort();
    this.#finish(this.#view.stop.hidden ? "" : this.#say("stopped"));
  }

  #finish(status = ""): void {
    this.#asking = undefined;
    this.#view.enter("idle", status);
  }

  #answer(model: SharedModel, question: string, { total, missing }: Size, signal: AbortSignal) {
    const view = this.#view;
    const onLoad = (bytes: number) => {
      const done = Math.min(bytes, total);
      view.enter("loading", this.#say(missing > 0 ? "downloading" : "loading"));
      view.bar.value = done / total;
      const amounts = { done: megabytes(done), total: megabytes(total) };
      view.amount.textContent = this.#say("amount", amounts);
      this.#emit("selfrag-progress", { done, total });
    };
    const onEvent = (event: RunEvent) => {
      if (signal.aborted) return;
      view.enter("answering", this.#say("reading"));
      if (event.type === "draft") view.draft.textContent = this.#say("draft", { text: event.text });
      else if (event.type !== "step") view.draft.textContent = "";
    };
    if (!model.isLoaded) onLoad(model.loadedBytes);
    else view.enter("answering", this.#say("reading"));
    return model.ask(this.#library, question, { signal, onLoad, onEvent });
  }

  /** True if the visitor agrees, and false if they would have the older model answer. */
  #offer({ missing, hasOlder }: Size, signal: AbortSignal): Promise<boolean> {
    const { offerText, spoken, accept, decline } = this.#view;
    const size = Math.max(1, megabytes(missing));
    offerText.textContent = spoken.textContent = this.#say(hasOlder ? "offerNewer" : "offer", {
      size,
    });
    decline.textContent = this.#say(hasOlder ? "keepOlder" : "decline");
    this.#view.enter("offering");
    return new Promise((resolve, reject) => {
      accept.onclick = () => resolve(true);
      decline.onclick = () => (hasOlder ? resolve(false) : this.stop());
      signal.addEventListener("abort", reject);
      this.#emit("selfrag-offer", { bytes: missing });
    });
  }

  #show(question: string, { answer, isFromOlder }: Reply): void {
    const asked = make("p", { part: "asked" }, question);
    this.#view.answer.replaceChildren(asked, ...renderAnswer(answer, this.#context));
    if (isFromOlder) this.#view.enter("idle", this.#say("usedOlder"));
    if (answer.outcome === "not_found" && answer.passages.length > 0) {
      this.#showPassages("nearest", nearest(answer));
    }
    this.#emit("selfrag-answer", { question, answer });
  }

  #search(query: string): void {
    if (query && !this.#asking)
      this.#view.enter("idle", this.#listings ? "" : this.#say("searching"));
    this.#list(query)
      .catch((error: Error) => this.#fail(error, () => this.#search(this.#view.input.value.trim())))
      .finally(() => this.#asking || this.#view.enter("idle"));
  }

  async #list(query: string): Promise<void> {
    const listing = ++this.#listings;
    this.#view.showError("");
    const passages = query ? await (await this.#model()).search(this.#library, query) : [];
    if (listing !== this.#listings) return;
    this.#showPassages(query && (passages.length > 0 ? "results" : "noResults"), passages, query);
    this.#view.spoken.textContent = query && this.#say("found", { count: passages.length });
    if (query) this.#emit("selfrag-search", { query, passages });
  }

  #showPassages(label: keyof Labels | "", passages: (Place & { text: string })[], query?: string) {
    const { caption, results } = this.#view;
    caption.textContent = label && this.#say(label);
    results.replaceChildren(...passages.map((it) => renderPassage(it, this.#context, query)));
  }

  #fail(error: Error & { code?: string }, retry: () => unknown): void {
    // Stopping a download closes the worker, under any search that was running.
    if (error.code === "closed") return;
    const [label, { message }] = [adviceFor(error.code), error];
    const words = this.#say("error", { advice: this.#say(label), message });
    this.#view.showError(words, label === "tooLong" ? "" : message);
    this.#view.retry.onclick = retry;
    this.#emit("selfrag-error", { error });
  }

  #onKey(event: KeyboardEvent): void {
    if (event.isComposing || event.shiftKey) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      this.#view.step(event.key === "ArrowDown" ? 1 : -1);
    } else if (event.key === "Escape" && this.#asking) this.stop();
    else return;
    event.preventDefault();
  }

  #emit<Name extends keyof AskEvents>(name: Name, detail: AskEvents[Name]): void {
    this.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, composed: true }));
  }

  async #model(): Promise<SharedModel> {
    const { SharedModel } = await unlessSilent(import("./shared-model"), SCRIPT_MS);
    return SharedModel.at(this.#given("model") ?? new URL("model/", script));
  }

  get #library(): URL {
    return this.#given("library") ?? new URL("library.selfrag", script);
  }

  get #context(): Context {
    const given = this.#given("base");
    if (given) given.pathname = given.pathname.replace(/\/?$/, "/");
    const isOwn = this.#library.origin === location.origin;
    const url = given ?? (isOwn ? new URL("..", this.#library) : new URL("/", location.href));
    return { say: this.#say, base: { url, isGiven: given !== undefined } };
  }

  #given(attribute: string): URL | undefined {
    const value = this.getAttribute(attribute);
    return value ? new URL(value, document.baseURI) : undefined;
  }
}
