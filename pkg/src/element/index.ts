/** Importing this defines `<selfrag-ask>`. On a server it does nothing. */
import { SelfRagAsk } from "./selfrag-ask.js";

export { SelfRagAsk };
export type { Labels } from "./labels.js";
export type { AskEvents } from "./selfrag-ask.js";

declare global {
  interface HTMLElementTagNameMap {
    "selfrag-ask": SelfRagAsk;
  }
}

if (globalThis.customElements && !customElements.get("selfrag-ask")) {
  customElements.define("selfrag-ask", SelfRagAsk);
}
