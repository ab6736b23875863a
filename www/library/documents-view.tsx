import { useComputed, useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { DocumentInfo } from "selfrag";
import { documents, session, status } from "../model/session";
import { IconButton } from "../ui/icon";
import { toast, warn } from "../ui/notices";
import { count } from "../words";
import { AddButtons, FileButton } from "./add-buttons";
import { additions, removeDocument } from "./additions";
import { isUsers, library } from "./libraries";
import {
  createLibrary,
  deleteLibrary,
  exportLibrary,
  importLibrary,
  renameLibrary,
} from "./manage";
import { isNote } from "./notes";
import { openSource } from "./source";

const PAGE_ROWS = 100;
const byName = new Intl.Collator(undefined, { numeric: true });

export function DocumentsView() {
  const isOwned = isUsers(library.value);
  const isBusy = additions.value.length > 0;
  return (
    <div class="view">
      <div class="heading">
        <div>
          <h2>{library.value.name}</h2>
          <p class="note">{describe()}</p>
        </div>
        <div class="buttons">
          {isOwned && <button onClick={() => renameLibrary().catch(warn)}>Rename</button>}
          <button disabled={!session.value} onClick={() => exportLibrary().catch(warn)}>
            Export
          </button>
          {isOwned && (
            <button disabled={isBusy} onClick={() => deleteLibrary().catch(warn)}>
              Delete
            </button>
          )}
        </div>
      </div>
      <AddButtons />
      <DocumentList key={library.value.id} />
      <section class="heading more">
        <div>
          <h3>Another library</h3>
          <p class="note">Each has its own documents and conversations.</p>
        </div>
        <div class="buttons">
          <button disabled={isBusy} onClick={() => createLibrary().catch(warn)}>
            New library
          </button>
          <FileButton input={{}} onPick={([file]) => importLibrary(file!).catch(warn)}>
            Import a .selfrag file
          </FileButton>
        </div>
      </section>
    </div>
  );
}

function describe(): string {
  if (!status.value) return "Its documents are listed once the model has loaded.";
  const { documents, passages, storage } = status.value.library;
  const held = `${count(documents, "document")}, ${count(passages, "passage")}.`;
  if (!isUsers(library.value)) return `${held} What you add goes into your own library.`;
  return library.value.kind === "own" && storage === "memory"
    ? `${held} This browser gives no storage here, so they last only until the page closes.`
    : `${held} Saved in this browser.`;
}

function DocumentList() {
  const [wanted, rows] = [useSignal(""), useSignal(PAGE_ROWS)];
  const list = useRef<HTMLUListElement>(null);
  const matching = useComputed(() =>
    documents.value
      .filter(({ source }) => source.toLowerCase().includes(wanted.value.toLowerCase()))
      .sort((a, b) => byName.compare(a.source, b.source)),
  ).value;

  async function remove({ id, source }: DocumentInfo) {
    list.current?.focus({ preventScroll: true });
    await removeDocument(id);
    toast(`Removed ${source}.`);
  }

  return (
    <>
      {(documents.value.length > 10 || wanted.value) && (
        <input
          type="search"
          aria-label="Find a document by name"
          placeholder="Find a document by name"
          onInput={({ currentTarget }) => (wanted.value = currentTarget.value)}
        />
      )}
      <ul class="documents" aria-label="Documents" tabIndex={-1} ref={list}>
        {matching.slice(0, rows.value).map((it) => (
          <li key={it.id} class="row">
            <button class="name" onClick={() => openSource({ ...it, document: it.id })}>
              {it.source}
            </button>
            {isNote(it) && <span class="tag generated">Generated</span>}
            <span class="note">{count(it.passages, "passage")}</span>
            {(isUsers(library.value) || (library.value.kind === "sample" && isNote(it))) && (
              <IconButton
                name="trash"
                label={`Remove ${it.source}`}
                onClick={() => remove(it).catch(warn)}
              />
            )}
          </li>
        ))}
      </ul>
      {matching.length > rows.value && (
        <button onClick={() => (rows.value += PAGE_ROWS)}>
          Show more ({matching.length - rows.value} left)
        </button>
      )}
    </>
  );
}
