import { byId, element, hide } from "../dom.js";
import { messageOf } from "../words.js";

const panel = byId("failures");
const list = byId("failure-list");
/** @type {Map<string, HTMLElement>} */
const rows = new Map();

byId("failures-dismiss").addEventListener("click", () => {
  hide(panel, byId("documents-heading"));
  list.replaceChildren();
  rows.clear();
});

/**
 * @param {string} name
 * @param {unknown} error
 */
export function reportFailure(name, error) {
  panel.hidden = false;
  const message = messageOf(error);
  // Most messages name the file already.
  const at = message.indexOf(` ${name}:`) + 1;
  const [before, after] = at
    ? [message.slice(0, at), message.slice(at + name.length)]
    : ["", `: ${message}`];
  const row = element("li", "", before, element("strong", "", name), after);
  rows.get(name)?.remove();
  rows.set(name, list.appendChild(row));
}
