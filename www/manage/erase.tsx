import { deleteDB } from "idb";
import { dropAdditions } from "../adding/queue";
import { stop } from "../ask/asking";
import { eraseContents } from "../library/contents";
import { SAMPLE } from "../library/sample";
import { close, start } from "../library/session";
import { removeAllModels } from "../model/kept";
import { closeModel } from "../model/model";
import { DATABASE, database, FIRST_HOME } from "../storage/records";
import { eraseSettings } from "../storage/settings";
import { ERASING, tellTabs } from "../storage/tabs";
import { inquire } from "../ui/dialog";

export async function eraseEverything(): Promise<void> {
  const warning = (
    <p>
      Every library, file, note and conversation is erased from this browser for good, with the
      models and your settings, in every tab.
    </p>
  );
  if (!(await inquire("Erase everything?", "Erase everything", warning))) return;
  try {
    // The other tabs reload, and wait for this lock before they read anything.
    await navigator.locks.request(ERASING, async () => {
      tellTabs("erasing");
      await letGo();
      const stored = await (await database).getAllKeys("libraries");
      for (const id of new Set([...stored, FIRST_HOME.id, SAMPLE.id])) await eraseContents(id);
      await Promise.all([deleteDB(DATABASE), removeAllModels()]);
    });
  } catch (error) {
    void start();
    throw error;
  }
  location.reload();
}

/** Stops all work, so that this tab stores nothing more. */
export async function letGo(): Promise<void> {
  eraseSettings();
  stop();
  dropAdditions();
  await close({ name: "starting" });
  closeModel();
}
