/** What can be done to a library as a whole. */
import { eraseContents } from "../library/contents";
import { addLibrary, changeLibrary, chosenLibrary, library, unused } from "../library/libraries";
import { loadTurns } from "../library/turns";
import { newId } from "../storage/tabs";
import { inquire } from "../ui/dialog";
import { toast } from "../ui/notices";

export async function createLibrary(): Promise<void> {
  const name = await askName("New library", "Create", "");
  if (!name) return;
  const id = newId();
  await addLibrary({ kind: "own", id, name: unused(name) });
  chosenLibrary.value = id;
}

export async function renameLibrary(): Promise<void> {
  const { id, name: old } = library.value;
  const name = await askName("Rename this library", "Rename", old);
  if (name && name !== old) await changeLibrary(id, () => ({ name: unused(name) }));
}

export async function deleteLibrary(): Promise<void> {
  const { id, name } = library.value;
  const warning = <p>Its documents and conversations are erased from this browser for good.</p>;
  if (!(await inquire(`Delete “${name}”?`, "Delete", warning))) return;
  // Every tab leaves it on hearing this.
  await changeLibrary(id, () => ({ isUnlisted: true }));
  await eraseContents(id);
  await loadTurns();
  toast(`Deleted “${name}”.`);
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
