/** The two files that the app writes: a backup of everything, and a library to publish. */
import { SelfRag } from "selfrag";
import { binnedIn, emptyBin } from "../library/bin";
import { withContents } from "../library/contents";
import { isUsers, libraries, library } from "../library/libraries";
import { documents, session } from "../library/session";
import { isNote } from "../library/standing";
import { allOf, database } from "../storage/records";
import type { Library } from "../storage/schema";
import { inquire } from "../ui/dialog";
import { toast, warn } from "../ui/notices";
import { saveFile } from "../ui/save-file";
import { count, messageOf } from "../words";
import { type BackedUp, CONTENTS, type Contents, FORMAT } from "./contents-list";

type Entries = [name: string, content: Blob][];

export async function backUp(): Promise<void> {
  toast("Making the backup…");
  const entries: Entries = [];
  const contents: Contents = { format: FORMAT, libraries: [], turns: [] };
  for (const [index, it] of libraries.value.filter(({ kind }) => kind !== "site").entries()) {
    contents.libraries.push(await collect(it, `${index + 1} ${safeName(it.name)}`, entries));
  }
  const turns = await (await database).getAll("turns");
  contents.turns = turns.map((turn) => ({ ...turn, pending: undefined }));

  const { writeZip } = await import("./zip");
  const file = await writeZip([[CONTENTS, new Blob([JSON.stringify(contents)])], ...entries]);
  saveFile(`selfrag backup ${new Date().toLocaleDateString("sv")}.zip`, file);
  const own = contents.libraries.filter(isUsers).length;
  toast(`Backed up ${count(own, "library", "libraries")}, with the files and conversations.`);
}

async function collect(record: Library, folder: string, entries: Entries): Promise<BackedUp> {
  const { kind, id, name, isHome } = record;
  const backedUp: BackedUp = { kind, id, name, isHome, originals: [] };
  const exportFrom = async (rag: SelfRag) => {
    await emptyBin({ rag, library: id });
    return rag.export();
  };
  try {
    const opened = session.value?.library === id && session.value;
    const file = await (opened ? exportFrom(opened.rag) : withContents(record, exportFrom));
    entries.push([(backedUp.entry = `${folder}/library.selfrag`), file]);
  } catch (error) {
    if ((error as { code?: string }).code !== "library_corrupt") throw error;
    warn(`Of “${name}” the backup has only the files and conversations. ${messageOf(error)}`);
  }
  const originals = (await database).transaction("originals").store;
  const [keys, files] = await Promise.all([
    originals.getAllKeys(allOf(id)),
    originals.getAll(allOf(id)),
  ]);
  for (const [index, [, document]] of keys.entries()) {
    const entry = `${folder}/files/${index + 1} ${safeName(document.replace(/.*\//, ""))}`;
    backedUp.originals.push({ document, entry });
    entries.push([entry, files[index]!]);
  }
  return backedUp;
}

/** So that the backup also unzips on any system. */
function safeName(name: string): string {
  return [...name.replace(/[\p{Cc}<>:"/\\|?*]/gu, "_")].slice(-100).join("").trim();
}

export async function publish(): Promise<void> {
  const opened = session.value;
  const { name } = library.value;
  const about = (
    <p>
      Whoever gets the file can read the whole text of its{" "}
      {count(documents.value.filter((it) => !isNote(it)).length, "document")}. It holds no
      conversations, notes or original files, so it is not a backup.
    </p>
  );
  if (!opened || !(await inquire(`Export “${name}” to publish`, "Save the file", about))) return;
  const binned = binnedIn(opened.library);
  const copy = await SelfRag.open({
    model: opened.rag,
    library: await opened.rag.export(),
    copy: true,
  });
  try {
    for (const it of await copy.documents()) {
      if (isNote(it) || binned.includes(it.id)) await copy.remove(it.id);
    }
    saveFile(`${name}.selfrag`, await copy.export());
  } finally {
    await copy.close();
  }
}
