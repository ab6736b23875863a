/**
 * Strings among `children` become text nodes, so nothing is ever parsed as HTML.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} [className]
 * @param {(Node | string)[]} children
 */
export function element(tag, className, ...children) {
  const created = document.createElement(tag);
  if (className) created.className = className;
  created.append(...children);
  return created;
}

/**
 * @template {HTMLElement} [Kind=HTMLElement]
 * @param {string} id
 * @param {new () => Kind} [kind]
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`The page lacks #${id}.`);
  return /** @type {Kind} */ (found);
}

/**
 * Leaves equal text alone, which a live region would otherwise read out again.
 * @param {HTMLElement} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * Hides `target` without stranding the keyboard in it.
 * @param {HTMLElement} target
 * @param {HTMLElement} nextFocus
 */
export function hide(target, nextFocus) {
  if (target.contains(document.activeElement)) nextFocus.focus();
  target.hidden = true;
}

/**
 * Tells a screen reader.
 * @param {string} text
 */
export function announce(text) {
  byId("announcer").textContent = text;
}
