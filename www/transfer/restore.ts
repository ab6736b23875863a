/** Takes in a backup or a `.selfrag` file: all of it or none, and beside what is here. */
import { awaited } from "../adding/queue";
import { eraseUnlisted, withContents } from "../library/contents";
import {
  addLibrary,
  changeLibrary,
  chosenLibrary,
  home,
  isUsers,
  unused,
} from "../library/libraries";
import { keepOriginal } from "../library/originals";
import { SAMPLE } from "../library/sample";
import { refresh } from "../library/session";
import { loadTurns, turns } from "../library/turns";
import { database, writeFor } from "../storage/records";
import type { Library, Turn } from "../storage/schema";
import { holdLibrary, newId, tellTabs } from "../storage/tabs";
import { toast } from "../ui/notices";
import { until } from "../until";
import { count, messageOf, someOf } from "../words";
import { type BackedUp, CONTENTS, type Contents, FORMAT, isBackup } from "./contents-list";

interface Source {
  contents: Contents;
  read(entry: string): Promise<Blob>;
}

export async function isLibraryFile(file: File): Promise<boolean> {
  return file.name.endsWith(".selfrag") || isBackup(file).catch(() => false);
}

export async function importFile(file: File): Promise<void> {
  toast(`Importing ${file.name}…`);
  const releases: (() => void)[] = [];
  try {
    const source = (await isBackup(file)) ? await readBackup(file) : asBackup(file);
    const made = new Map<BackedUp, string>();
    for (const it of source.contents.libraries.filter(isUsers)) {
      const id = newId();
      releases.push(await holdLibrary(id));
      await fill({ kind: "own", id, name: it.name, isUnlisted: true }, it, source);
      made.set(it, id);
    }
    await restoreShared(source, made);
    await list(made);
  } catch (cause) {
    toast("");
    throw new Error(`Cannot import ${file.name}: ${messageOf(cause)}`, { cause });
  } finally {
    for (const release of releases) release();
    await eraseUnlisted().then(loadTurns);
    tellTabs("turns");
  }
}

async function readBackup(file: File): Promise<Source> {
  const damaged = (cause: unknown): never => {
    throw new Error(`it is cut short or damaged (${messageOf(cause)}). Copy it again.`, { cause });
  };
  const { openZip } = await import("./zip");
  const unzip = await openZip(file).catch(damaged);
  const read = (entry: string) => unzip(entry).catch(damaged);
  const contents: Contents = await (await read(CONTENTS)).text().then(JSON.parse).catch(damaged);
  if (contents.format !== FORMAT) throw new Error("it is from a newer selfrag. Update the app.");
  return { contents, read };
}

function asBackup(file: File): Source {
  const name = file.name.replace(/(?<=.)\.selfrag$/, "");
  const only: BackedUp = { kind: "own", id: "", name, entry: file.name, originals: [] };
  return { contents: { format: FORMAT, libraries: [only], turns: [] }, read: async () => file };
}

async function fill(record: Library, { entry, originals }: BackedUp, { read }: Source) {
  const { id } = record;
  await addLibrary(record);
  if (entry !== undefined) {
    const file = await read(entry);
    const { documents, storage } = await withContents(record, async (rag) => {
      await rag.import(file);
      return (await rag.status()).library;
    });
    await changeLibrary(id, () => ({ documents }));
    if (storage === "memory") await (await database).put("archives", { file }, id);
  }
  for (const original of originals) {
    const [name, content] = [original.document, await read(original.entry)];
    if (entry !== undefined) await keepOriginal(id, name, content);
    else {
      // Its files are read anew when it is opened, like those that a closed tab left.
      const waiting = { id: name, tab: id, library: id, addition: { name, content } };
      await (await database).put("waiting", waiting, [id, name]);
    }
  }
}

/** The conversations, and the notes that were kept in the sample. */
async function restoreShared({ contents, read }: Source, made: Map<BackedUp, string>) {
  const sample = contents.libraries.find(({ kind }) => kind === "sample")?.entry;
  if (sample !== undefined) {
    const file = await read(sample);
    await withContents(SAMPLE, (rag) => rag.import(file));
    await refresh();
  }
  const ids = new Map([...made].map(([{ id }, now]) => [id, now]));
  const here = new Set(await (await database).getAllKeys("turns"));
  for (const turn of contents.turns) {
    const library = ids.get(turn.library) ?? turn.library;
    if (here.has(turn.id) && library === turn.library) continue;
    const restored: Turn = { ...turn, library, id: here.has(turn.id) ? newId() : turn.id };
    await writeFor(library, ["turns"], (writing) => writing.objectStore("turns").put(restored));
  }
}

async function list(made: Map<BackedUp, string>): Promise<void> {
  await until(() => awaited.value === 0);
  const names = [];
  for (const [backedUp, id] of made) {
    const old = home.value;
    const isHome = backedUp.isHome && (await isUnused(old));
    const name = isHome && backedUp.name === old.name ? old.name : unused(backedUp.name);
    await changeLibrary(id, () => ({ name, isHome, isUnlisted: false }));
    if (names.length === 0) chosenLibrary.value = id;
    if (isHome) await changeLibrary(old.id, () => ({ isHome: false, isUnlisted: true }));
    names.push(`“${name}”`);
  }
  toast(`Imported ${count(names.length, "library", "libraries")}: ${someOf(names)}.`);
}

async function isUnused(record: Library): Promise<boolean> {
  if (record.documents || record.folders?.length) return false;
  if (turns.value.some(({ library }) => library === record.id)) return false;
  return withContents(record, async (rag) => (await rag.documents()).length === 0).catch(
    () => false,
  );
}
