import { effect } from "@preact/signals";

/** Resolves with the first truthy value of `read`, which depends on signals. */
export function until<T>(
  read: () => T | null | undefined | false,
  signal?: AbortSignal,
): Promise<T> {
  let stop: (() => void) | undefined;
  return new Promise<T>((resolve, reject) => {
    signal?.throwIfAborted();
    signal?.addEventListener("abort", () => reject(signal.reason));
    stop = effect(() => {
      const value = read();
      if (value) resolve(value);
    });
  }).finally(() => stop?.());
}
