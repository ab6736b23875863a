import { useRef } from "preact/hooks";
import { Adding } from "./adding/adding";
import { locked, unlockFolders } from "./adding/linked";
import { wanted } from "./adding/outdated";
import { awaited } from "./adding/queue";
import { AskView } from "./ask/ask-view";
import { History } from "./ask/history";
import { CheckView } from "./check/check-view";
import { undoable, undoRemovals } from "./library/bin";
import { chosenLibrary, libraries, library } from "./library/libraries";
import { thread } from "./library/turns";
import { DocumentsView } from "./manage/documents-view";
import { Source } from "./source/source";
import { ModelState, Setup } from "./status/setup";
import { StatusView } from "./status/status-view";
import { isDragging } from "./transfer/drop";
import { Dialogs } from "./ui/dialog";
import { Icon } from "./ui/icon";
import { Toast, warn, Warnings } from "./ui/notices";
import { update } from "./updates";
import { type View, view, VIEWS } from "./view";
import { count, someOf } from "./words";

const PAGES = { ask: AskView, documents: DocumentsView, check: CheckView, status: StatusView };

export function Shell() {
  const page = useRef<HTMLDivElement>(null);
  const Page = PAGES[view.value];
  return (
    <div class="shell">
      <header class="sidebar">
        <button class="skip" onClick={() => page.current?.focus()}>
          Skip to the page
        </button>
        <h1>
          <img src="icon.svg" alt="" width="28" height="28" /> <span>selfrag</span>
        </h1>
        <LibraryPicker />
        <nav aria-label="Views">
          {(Object.keys(VIEWS) as View[]).map((name) => (
            <a key={name} href={`#${name}`} aria-current={name === view.value ? "page" : undefined}>
              <Icon name={name} />
              {VIEWS[name]}
            </a>
          ))}
        </nav>
        <History />
        <ModelState />
      </header>
      <main>
        <div class="alerts">
          {update.value && (
            <p class="banner row" role="status">
              A new version is ready. Your documents and the model stay as they are.
              <button onClick={update.value}>Update</button>
            </p>
          )}
          <Warnings />
          <Requests />
          <Adding />
        </div>
        <div class="page" key={view.value} tabIndex={-1} ref={page}>
          <Setup />
          <Page />
        </div>
        <div class="toasts">
          <Toast />
          <Undo />
        </div>
        {isDragging.value && <div class="drop-target">Drop to add</div>}
      </main>
      <Source />
      <Dialogs />
    </div>
  );
}

/** What only the user can do to bring the library up to date. */
function Requests() {
  const folders = locked.value.map(({ name }) => `“${name}”`);
  return (
    <>
      {folders.length > 0 && (
        <p class="banner row" role="status">
          The browser needs your leave to read {someOf(folders)} again. Until then, answers may be
          out of date.
          <button onClick={() => unlockFolders().catch(warn)}>Allow</button>
        </p>
      )}
      {wanted.value.length > 0 && view.value === "ask" && thread.value.length === 0 && (
        <p class="banner row" role="status">
          An older version of this app read {count(wanted.value.length, "document")} here.
          <a href="#documents">See which to add again</a>
        </p>
      )}
    </>
  );
}

function Undo() {
  const names = undoable.value.map(({ source }) => source);
  return (
    <p class={names.length > 0 ? "toast row undo" : "unseen"} role="status">
      {names.length > 0 && (
        <>
          Removed {someOf(names)}.<button onClick={() => undoRemovals().catch(warn)}>Undo</button>
        </>
      )}
    </p>
  );
}

function LibraryPicker() {
  return (
    <label class="picker">
      <span class="label">Library</span>
      <select
        value={library.value.id}
        disabled={awaited.value > 0}
        onChange={({ currentTarget }) => (chosenLibrary.value = currentTarget.value)}
      >
        {libraries.value.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}
