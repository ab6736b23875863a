/** What can be done to a library as a whole. */
import { SelfRag } from "selfrag";
import { deleteTurns } from "../ask/turns";
import { openModel } from "../model/model";
import { close, openLibrary, session, tier, until } from "../model/session";
import { inquire } from "../ui/dialog";
import { toast } from "../ui/notices";
import { messageOf } from "../words";
import { additions } from "./additions";
import { eraseContents, keepArchive } from "./contents";
import { FIRST_OWN, forgetLibrary, libraries, library, saveLibrary } from "./libraries";

/** A browser reads a download's URL some time after the click. */
const DOWNLOAD_MS = 60_000;

export async function createLibrary(): Promise<void> {
  const name = await askName("New library", "Create", "");
  if (!name) return;
  const id = crypto.randomUUID();
  await saveLibrary({ kind: "own", id, name: unused(name) });
  openLibrary(id);
}

export async function renameLibrary(): Promise<void> {
  const old = library.value.name;
  const name = await askName("Rename this library", "Rename", old);
  if (name && name !== old) await saveLibrary({ ...library.value, name: unused(name) });
}

export async function deleteLibrary(): Promise<void> {
  const { id, name } = library.value;
  const warning = <p>Its documents and conversations are erased from this browser for good.</p>;
  if (!(await inquire(`Delete “${name}”?`, "Delete", warning))) return;
  await close();
  try {
    await eraseContents(id);
    await deleteTurns((turn) => turn.library === id);
    await forgetLibrary(id);
    toast(`Deleted “${name}”.`);
  } finally {
    openLibrary(FIRST_OWN.id);
  }
}

export async function exportLibrary(): Promise<void> {
  const download = `${library.value.name}.selfrag`;
  const file = await session.value?.rag.export();
  if (!file) return;
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

export async function importLibrary(file: File): Promise<void> {
  if (!tier.value) throw new Error(`Choose a model first, and then import ${file.name}.`);
  toast(`Importing ${file.name}…`);
  const id = crypto.randomUUID();
  try {
    // Opened apart first, so that a damaged file changes nothing.
    const trial = await SelfRag.open({ model: await openModel(tier.value), library: file });
    await keepArchive(id, await trial.export().finally(() => trial.close()));
  } catch (cause) {
    throw new Error(`Cannot import ${file.name}: ${messageOf(cause)}`, { cause });
  }
  const name = unused(file.name.replace(/(?<=.)\.selfrag$/, ""));
  await saveLibrary({ kind: "imported", id, name });
  void navigator.storage.persist?.();
  await until(() => additions.value.length === 0);
  openLibrary(id);
  toast(`Imported “${name}”.`);
}

async function askName(title: string, action: string, name: string): Promise<string | undefined> {
  const field = (
    <label>
      Name
      <input name="name" defaultValue={name} required pattern=".*\S.*" maxLength={80} autofocus />
    </label>
  );
  return (await inquire<"name">(title, action, field))?.name.trim();
}

function unused(wanted: string): string {
  const taken = new Set(libraries.value.map(({ name }) => name));
  let name = wanted;
  for (let copy = 2; taken.has(name); copy++) name = `${wanted} (${copy})`;
  return name;
}
