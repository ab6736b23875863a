import { useRef } from "preact/hooks";
import { AskView } from "./ask/ask-view";
import { History } from "./ask/history";
import { CheckView } from "./check/check-view";
import { Adding } from "./library/adding";
import { additions } from "./library/additions";
import { DocumentsView } from "./library/documents-view";
import { isDragging } from "./library/drop";
import { libraries, library } from "./library/libraries";
import { Source } from "./library/source";
import { openLibrary } from "./model/session";
import { ModelState, Setup } from "./model/setup";
import { update } from "./offline/updates";
import { StatusView } from "./status/status-view";
import { Dialogs } from "./ui/dialog";
import { Icon } from "./ui/icon";
import { Notices } from "./ui/notices";
import { type View, view, VIEWS } from "./view";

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
          <Notices />
          <Adding />
        </div>
        <div class="page" key={view.value} tabIndex={-1} ref={page}>
          <Setup />
          <Page />
        </div>
        {isDragging.value && <div class="drop-target">Drop to add</div>}
      </main>
      <Source />
      <Dialogs />
    </div>
  );
}

function LibraryPicker() {
  return (
    <label class="picker">
      <span class="label">Library</span>
      <select
        value={library.value.id}
        disabled={additions.value.length > 0}
        onChange={({ currentTarget }) => openLibrary(currentTarget.value)}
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
