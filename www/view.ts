import { signal } from "@preact/signals";

export const VIEWS = { ask: "Ask", documents: "Documents", check: "Check text", status: "Status" };
export type View = keyof typeof VIEWS;

export const view = signal(inAddress());
addEventListener("hashchange", () => (view.value = inAddress()));

export function show(wanted: View): void {
  location.hash = view.value = wanted;
}

function inAddress(): View {
  const name = location.hash.slice(1);
  return Object.hasOwn(VIEWS, name) ? (name as View) : "ask";
}
