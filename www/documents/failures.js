import { byId, element, hide } from "../dom.js";
import { messageOf } from "../words.js";

const panel = byId("failures");
const list = byId("failure-list");

byId("failures-dismiss").addEventListener("click", () => {
  hide(panel, byId("documents-heading"));
  list.replaceChildren();
});

/**
 * @param {string} name
 * @param {unknown} error
 */
export function reportFailure(name, error) {
  panel.hidden = false;
  list.append(element("li", "", element("strong", "", name), element("p", "", messageOf(error))));
}
