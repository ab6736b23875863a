import { signal } from "@preact/signals";
import { awaited } from "../adding/queue";
import { backUp } from "../transfer/backup";
import { importFile } from "../transfer/restore";
import { FileButton } from "../ui/file-button";
import { warn } from "../ui/notices";
import { eraseEverything } from "./erase";

const isBackingUp = signal(false);

export function Everything() {
  async function save() {
    if (isBackingUp.value) return;
    isBackingUp.value = true;
    await backUp().catch(warn);
    isBackingUp.value = false;
  }
  return (
    <section class="heading more">
      <div>
        <h3>All of your data</h3>
        <p class="note">A backup holds every library, original file and conversation.</p>
      </div>
      <div class="buttons">
        <button disabled={awaited.value > 0} aria-busy={isBackingUp.value} onClick={save}>
          Back up
        </button>
        <FileButton onPick={([file]) => importFile(file).catch(warn)}>Restore a backup</FileButton>
        <button onClick={() => eraseEverything().catch(warn)}>Erase everything</button>
      </div>
    </section>
  );
}
