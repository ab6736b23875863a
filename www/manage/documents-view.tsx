import { unlinkFolder, unlockFolders } from "../adding/linked";
import { wanted } from "../adding/outdated";
import { awaited } from "../adding/queue";
import { DocumentList } from "../documents/document-list";
import { isUsers, library } from "../library/libraries";
import { documents, session, status } from "../library/session";
import { AddButtons } from "../transfer/add-buttons";
import { publish } from "../transfer/backup";
import { importFile } from "../transfer/restore";
import { FileButton } from "../ui/file-button";
import { warn } from "../ui/notices";
import { count, someOf } from "../words";
import { Everything } from "./everything";
import { createLibrary, deleteLibrary, renameLibrary } from "./manage";

export function DocumentsView() {
  const isOwned = isUsers(library.value);
  const isBusy = awaited.value > 0;
  return (
    <div class="view">
      <div class="heading">
        <div>
          <h2>{library.value.name}</h2>
          <p class="note">{describe()}</p>
        </div>
        <div class="buttons">
          {isOwned && <button onClick={() => renameLibrary().catch(warn)}>Rename</button>}
          <button disabled={!session.value} onClick={() => publish().catch(warn)}>
            Export to publish
          </button>
          {isOwned && (
            <button disabled={isBusy} onClick={() => deleteLibrary().catch(warn)}>
              Delete
            </button>
          )}
        </div>
      </div>
      <AddButtons />
      <Folders />
      <Outdated />
      <DocumentList key={library.value.id} canChange />
      <section class="heading more">
        <div>
          <h3>Another library</h3>
          <p class="note">Each has its own documents and conversations.</p>
        </div>
        <div class="buttons">
          <button disabled={isBusy} onClick={() => createLibrary().catch(warn)}>
            New library
          </button>
          <FileButton onPick={([file]) => importFile(file).catch(warn)}>
            Import a .selfrag file
          </FileButton>
        </div>
      </section>
      <Everything />
    </div>
  );
}

function describe(): string {
  if (!status.value) return "Its documents are listed once the model has loaded.";
  const passages = documents.value.reduce((sum, it) => sum + it.passages, 0);
  const held = `${count(documents.value.length, "document")}, ${count(passages, "passage")}.`;
  if (!isUsers(library.value)) return `${held} What you add goes into your own library.`;
  return status.value.library.storage === "memory"
    ? `${held} This browser gives no storage here, so what you add lasts only until the page closes.`
    : `${held} Saved in this browser.`;
}

function Folders() {
  const { folders = [] } = library.value;
  if (folders.length === 0) return null;
  return (
    <ul class="folders" aria-label="Linked folders">
      {folders.map((folder) => (
        <li key={folder.name} class="row banner">
          <p>
            <strong>{folder.name}</strong> is linked, and brought up to date on each visit.
          </p>
          <div class="buttons">
            <button onClick={() => unlockFolders().catch(warn)}>Update now</button>
            <button onClick={() => unlinkFolder(folder).catch(warn)}>Unlink</button>
          </div>
        </li>
      ))}
    </ul>
  );
}

function Outdated() {
  const names = wanted.value.map(({ source }) => source);
  if (names.length === 0) return null;
  return (
    <p class="remark outdated">
      An older version of this app read {someOf(names, 10)}, and may have misread a table, a form or
      struck-out text. Add {names.length === 1 ? "the file" : "the files"} again to have that put
      right.
    </p>
  );
}
