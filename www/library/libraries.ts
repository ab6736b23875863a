/** The list of libraries. Their documents are the package's to keep. */
import { computed, signal } from "@preact/signals";
import { database, FIRST_HOME } from "../storage/records";
import type { Library } from "../storage/schema";
import { remembered } from "../storage/settings";
import { newId, tellTabs } from "../storage/tabs";
import { SAMPLE } from "./sample";

export const readyMade = signal<Library[]>([]);
const stored = signal<Library[]>([FIRST_HOME]);
export const chosenLibrary = remembered("library");

export const home = computed(() => stored.value.find((it) => it.isHome) ?? FIRST_HOME);

export const libraries = computed(() => [
  ...readyMade.value,
  ...stored.value.filter(isUsers).sort((a, b) => a.name.localeCompare(b.name)),
  { ...SAMPLE, ...stored.value.find(({ id }) => id === SAMPLE.id) },
]);

export const library = computed(
  () =>
    libraries.value.find(({ id }) => id === chosenLibrary.value) ??
    (chosenLibrary.value && !URL.canParse(chosenLibrary.value) ? home.value : undefined) ??
    readyMade.value[0] ??
    libraries.value.at(-1)!,
);

/** Changes only when another library is opened. */
export const libraryId = computed(() => library.value.id);

export function isUsers({ kind }: Pick<Library, "kind">): boolean {
  return kind === "own";
}

export async function loadLibraries(): Promise<void> {
  stored.value = (await (await database).getAll("libraries")).filter((it) => !it.isUnlisted);
}

export async function addLibrary(record: Library): Promise<void> {
  await (await database).add("libraries", record);
  await announce();
}

/** Changes the record as it is stored now, so that no tab undoes another's change. */
export async function changeLibrary(
  id: string,
  change: (now: Library) => Partial<Library>,
): Promise<void> {
  const { store, done } = (await database).transaction("libraries", "readwrite");
  const write = async () => {
    const now = (await store.get(id)) ?? (id === SAMPLE.id ? SAMPLE : undefined);
    if (!now) return;
    const next = { ...now, ...change(now) };
    if (next.isHome && next.isUnlisted) {
      await store.add({ ...FIRST_HOME, id: newId() });
      next.isHome = false;
    }
    await store.put(next);
  };
  await Promise.all([write(), done]);
  await announce();
}

export async function recordCount(id: string, documents: number): Promise<void> {
  const record = libraries.value.find((it) => it.id === id);
  if (record?.kind !== "own" || (record.documents ?? 0) === documents) return;
  await changeLibrary(id, () => ({ documents })).catch(() => undefined);
}

export function unused(wanted: string, taken = libraries.value.map(({ name }) => name)): string {
  let name = wanted;
  for (let copy = 2; taken.includes(name); copy++) name = `${wanted} (${copy})`;
  return name;
}

async function announce(): Promise<void> {
  tellTabs("libraries");
  await loadLibraries();
}
