/** The list of libraries. Their documents are the package's to keep. */
import { computed, signal } from "@preact/signals";
import { database, remembered } from "../records";
import { SAMPLE } from "./sample";

export interface Library {
  /** A `site` library is ready-made and read-only, and its id is its URL. */
  kind: "own" | "imported" | "sample" | "site";
  id: string;
  name: string;
  questions?: string[];
  /** How many it last held, by which an evicted library is told from an empty one. */
  documents?: number;
}

export const FIRST_OWN: Library = { kind: "own", id: "notes", name: "My documents" };

export const readyMade = signal<Library[]>([]);
const stored = signal<Library[]>([]);
export const chosenLibrary = remembered("library");

export const libraries = computed(() => {
  const own = [...new Map([FIRST_OWN, ...stored.value].map((it) => [it.id, it])).values()];
  return [...readyMade.value, ...own.sort((a, b) => a.name.localeCompare(b.name)), SAMPLE];
});

export const library = computed(
  () =>
    libraries.value.find(({ id }) => id === chosenLibrary.value) ?? readyMade.value[0] ?? SAMPLE,
);

export function isUsers({ kind }: Library): boolean {
  return kind === "own" || kind === "imported";
}

export async function loadLibraries(): Promise<void> {
  const found = await (await database).getAll("libraries");
  // One that another tab has deleted stays while it is open here.
  const open = stored.value.filter(({ id }) => id === chosenLibrary.value);
  stored.value = [...open, ...found];
}

export async function saveLibrary(record: Library): Promise<void> {
  await (await database).put("libraries", record);
  stored.value = [...stored.value.filter(({ id }) => id !== record.id), record];
}

export async function forgetLibrary(id: string): Promise<void> {
  await (await database).delete("libraries", id);
  stored.value = stored.value.filter((it) => it.id !== id);
}

export async function recordCount(id: string, documents: number): Promise<void> {
  const record = libraries.value.find((it) => it.id === id);
  if (record?.kind !== "own" || (record.documents ?? 0) === documents) return;
  await saveLibrary({ ...record, documents }).catch(() => undefined);
}
