/** What the app keeps beside the package's own libraries and models. */
import { effect, signal, type Signal } from "@preact/signals";
import { type DBSchema, openDB } from "idb";
import type { Turn } from "./ask/turns";
import type { Library } from "./library/libraries";

interface Schema extends DBSchema {
  libraries: { key: string; value: Library };
  /** An imported library's file, by the library's id. */
  archives: { key: string; value: { file: Blob; revision: number } };
  /** The PDFs that were added. */
  originals: { key: [library: string, document: string]; value: Blob };
  turns: { key: string; value: Turn };
}

export const database = (async () =>
  openDB<Schema>("selfrag-app", 1, {
    upgrade(created) {
      created.createObjectStore("libraries", { keyPath: "id" });
      created.createObjectStore("turns", { keyPath: "id" });
      created.createObjectStore("archives");
      created.createObjectStore("originals");
    },
  }))();

/** A setting of this site. It lasts for the visit where the browser refuses storage. */
export function remembered(
  name: string,
  area: "localStorage" | "sessionStorage" = "localStorage",
): Signal<string> {
  const key = `selfrag ${name} ${new URL(".", location.href).pathname}`;
  const setting = signal(unlessRefused(() => window[area].getItem(key)) ?? "");
  effect(() => {
    const { value } = setting;
    unlessRefused(() => window[area].setItem(key, value));
  });
  return setting;
}

function unlessRefused<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}
