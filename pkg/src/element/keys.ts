/**
 * A page's shortcuts spare its own fields, but a key that is pressed in a shadow tree seems to come
 * from the tree's host. So what is typed in `host` goes to `onKey`, and no further.
 */
export function keepKeys(
  host: HTMLElement,
  onKey: (event: KeyboardEvent) => void,
  signal: AbortSignal,
) {
  const listener = (event: KeyboardEvent) => {
    if (!event.composedPath().includes(host)) return;
    if (event.type === "keydown") onKey(event);
    if (event.defaultPrevented || !isForPage(event)) event.stopImmediatePropagation();
  };
  for (const type of ["keydown", "keypress", "keyup"] as const) {
    // The window hears before any of the page's elements, but cannot see into a closed shadow tree.
    addEventListener(type, listener, { capture: true, signal });
    host.addEventListener(type, listener, { signal });
  }
}

/** What a dialog around the box needs, and chords such as Ctrl+K. AltGr comes as Ctrl+Alt. */
function isForPage({ key = "", ctrlKey, metaKey, altKey, isComposing }: KeyboardEvent): boolean {
  const isChord = (ctrlKey || metaKey) && !altKey && key.length === 1;
  return !isComposing && (isChord || /^(Tab|Escape|F\d+)$/.test(key));
}
