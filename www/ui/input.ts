/** Rules for the pointer and the keyboard that hold on the whole page. */

/**
 * A first click often puts another button under the pointer: the next row's, or Stop in the place
 * of Ask. So the second click of a double click does nothing.
 */
export function ignoreDoubleClicks(): void {
  const ignore = (event: MouseEvent) => {
    if (event.detail < 2 || !(event.target as Element).closest("button")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", ignore, { capture: true });
}

/** When the focused control goes or is disabled, the nearest part of the page that stays takes over. */
export function keepFocus(): void {
  let trail: HTMLElement[] = [];
  addEventListener("focusin", (event) => {
    // What a dialog gives back when it closes may be gone as well.
    if ((event.target as Element).closest("dialog")) return;
    trail = event.composedPath().filter((it) => it instanceof HTMLElement);
  });
  const rescue = () => {
    const { activeElement, body } = document;
    const [last] = trail;
    const isAdrift = activeElement === body || activeElement?.matches(":disabled");
    if (!last || !isAdrift || document.querySelector("dialog[open]")) return;
    if (isUsable(last)) return;
    const around = trail.slice(1).find((it) => isUsable(it) && it.matches("[tabindex]"));
    (around ?? document.querySelector<HTMLElement>(".page"))?.focus({ preventScroll: true });
  };
  const changes = { subtree: true, childList: true, attributeFilter: ["disabled", "open"] };
  new MutationObserver(rescue).observe(document.body, changes);
}

function isUsable(element: HTMLElement): boolean {
  return element.isConnected && !element.matches(":disabled");
}
