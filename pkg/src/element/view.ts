import { make } from "./dom";
import type { Say } from "./labels";
import { STYLES } from "./styles";

export type Phase = "idle" | "offering" | "loading" | "answering";

/** The element's shadow tree. */
export class View {
  readonly input = make("input", {
    part: "input",
    id: "question",
    type: "search",
    autocomplete: "off",
    enterkeyhint: "send",
  });
  readonly #label = make("label", { part: "label", for: "question" });
  readonly #ask = make("button", { part: "button ask" });
  readonly stop = make("button", { part: "button stop", type: "button" });
  readonly form = make("form", { part: "form" }, this.#label, this.input, this.#ask, this.stop);

  readonly offerText = make("p", { id: "offer" });
  readonly accept = make("button", { part: "button accept", "aria-describedby": "offer" });
  readonly decline = make("button", { part: "button decline" });
  readonly #offer = make("div", { part: "offer" }, this.offerText, this.accept, this.decline);

  readonly status = make("p", { part: "status", role: "status", id: "status" });
  readonly #error = make("p", { part: "error", role: "alert", id: "error" });
  readonly retry = make("button", { part: "button retry", "aria-describedby": "error" });
  readonly #summary = make("summary", {});
  readonly #cause = make("p", { lang: "en" });
  readonly #details = make("details", { part: "details" }, this.#summary, this.#cause);
  readonly #remedies = make("div", { class: "remedies", hidden: "" }, this.retry, this.#details);
  readonly bar = make("progress", { part: "progress", "aria-labelledby": "status" });
  readonly amount = make("span", { part: "amount" });
  readonly #loading = make("div", { class: "loading" }, this.bar, this.amount);

  readonly answer = make("div", { part: "answer", "aria-live": "polite" });
  /** Not yet verified, so outside of what is read aloud. */
  readonly draft = make("p", { part: "draft" });
  readonly caption = make("p", { part: "caption", id: "caption" });
  readonly results = make("ol", { part: "results", "aria-labelledby": "caption" });
  /** Tells a screen reader what others see appear. */
  readonly spoken = make("p", { class: "spoken", role: "status" });

  constructor(private readonly root: ShadowRoot) {
    // Unlike a style element, this passes a strict CSP.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLES);
    root.adoptedStyleSheets = [sheet];
    root.append(this.form, this.#offer, this.status, this.#loading, this.#error, this.#remedies);
    root.append(this.answer, this.draft, this.caption, this.results, this.spoken);
    this.enter("idle");
  }

  label(say: Say): void {
    this.#label.textContent = say("question");
    this.input.placeholder = say("placeholder");
    this.#ask.textContent = say("ask");
    this.stop.textContent = say("stop");
    this.accept.textContent = say("accept");
    this.decline.textContent = say("decline");
    this.retry.textContent = say("retry");
    this.#summary.textContent = say("details");
  }

  /** Without a `cause`, it is the visitor's own to mend, and trying again would not help. */
  showError(advice: string, cause = ""): void {
    const focused = this.root.activeElement;
    this.#error.textContent = advice;
    this.#cause.textContent = cause;
    this.#remedies.hidden = !cause;
    this.#keepFocus(focused);
  }

  enter(phase: Phase, status = ""): void {
    const focused = this.root.activeElement;
    this.#offer.hidden = phase !== "offering";
    this.#loading.hidden = phase !== "loading";
    this.stop.hidden = phase === "idle" || phase === "offering";
    if (this.status.textContent !== status) this.status.textContent = status;
    if (phase === "idle") this.draft.textContent = "";
    this.#keepFocus(focused);
  }

  /** A button that goes would take the keyboard's place with it. */
  #keepFocus(focused: Element | null): void {
    if (focused?.closest("[hidden]")) this.input.focus();
  }

  /** Moves the focus along the field, the buttons below it and the links. */
  step(by: 1 | -1): void {
    const all = this.root.querySelectorAll<HTMLElement>("input, div button, a");
    const stops = [...all].filter((it) => !it.closest("[hidden]"));
    stops[stops.indexOf(this.root.activeElement as HTMLElement) + by]?.focus();
  }
}
