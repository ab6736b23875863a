import { signal } from "@preact/signals";
import { messageOf } from "../words";

const TOAST_MS = 5000;
/** A dropped folder may hold thousands of files that cannot be read. */
const WARNINGS_SHOWN = 50;

const warnings = signal<string[]>([]);
const toasted = signal("");
const announced = signal("");
let fading: ReturnType<typeof setTimeout> | undefined;

/** Stays until it is dismissed. */
export function warn(problem: unknown): void {
  warnings.value = [...new Set([...warnings.peek(), messageOf(problem)])];
}

export function toast(text: string): void {
  toasted.value = text;
  clearTimeout(fading);
  fading = setTimeout(() => (toasted.value = ""), TOAST_MS);
}

/** Tells only a screen reader. */
export function announce(text: string): void {
  announced.value = text;
}

export function Warnings() {
  const unshown = warnings.value.length - WARNINGS_SHOWN;
  if (warnings.value.length === 0) return null;
  return (
    <div class="error row warnings" role="alert">
      <ul tabIndex={0}>
        {warnings.value.slice(0, WARNINGS_SHOWN).map((text) => (
          <li key={text}>{text}</li>
        ))}
        {unshown > 0 && <li>And {unshown} more.</li>}
      </ul>
      <button onClick={() => (warnings.value = [])}>Dismiss</button>
    </div>
  );
}

export function Toast() {
  return (
    <>
      <p class={toasted.value ? "toast" : "unseen"} role="status">
        {toasted.value}
      </p>
      <p class="unseen" role="status">
        {announced.value}
      </p>
    </>
  );
}
