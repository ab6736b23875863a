import { useComputed, useSignal } from "@preact/signals";
import type { DocumentInfo } from "selfrag";
import { hasWebScheme } from "../../pkg/src/url";
import { isOutdated } from "../adding/outdated";
import { enqueue } from "../adding/queue";
import { describeGaps } from "../adding/report";
import { removeDocument } from "../library/bin";
import { isUsers, library } from "../library/libraries";
import { documents } from "../library/session";
import { isNote, standingOfNote } from "../library/standing";
import { setTicked, ticked } from "../library/ticked";
import { openSource } from "../source/source";
import { FileButton } from "../ui/file-button";
import { Icon, IconButton } from "../ui/icon";
import { warn } from "../ui/notices";
import { count } from "../words";

const PAGE_ROWS = 100;
const byName = new Intl.Collator(undefined, { numeric: true });

/** Without `canChange` it only lets the documents to ask be ticked. */
export function DocumentList({ canChange }: { canChange?: boolean }) {
  const [wanted, rows] = [useSignal(""), useSignal(PAGE_ROWS)];
  const matching = useComputed(() =>
    documents.value
      .filter((it) => canChange || !isNote(it))
      .filter(({ source }) => source.toLowerCase().includes(wanted.value.toLowerCase()))
      .sort((a, b) => byName.compare(a.source, b.source)),
  ).value;
  const found = matching.filter((it) => !isNote(it)).map(({ id }) => id);
  const Row = canChange ? FullRow : TickRow;
  return (
    <>
      {(documents.value.length > 10 || wanted.value) && (
        <input
          type="search"
          aria-label="Find a document by name"
          placeholder="Find a document by name"
          onInput={({ currentTarget }) => (wanted.value = currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
      )}
      {documents.value.length > 1 && (
        <div class="row ticking">
          <p class="note">
            {ticked.value.length > 0
              ? `Asking only the ${count(ticked.value.length, "ticked document")}.`
              : "Asking all of them. Tick some to ask only those."}
          </p>
          <div class="buttons">
            {wanted.value && found.length > 0 && (
              <button
                type="button"
                class="quiet"
                onClick={() => setTicked([...ticked.value, ...found])}
              >
                Tick these {found.length}
              </button>
            )}
            {ticked.value.length > 0 && (
              <button type="button" class="quiet" onClick={() => setTicked([])}>
                Ask all
              </button>
            )}
          </div>
        </div>
      )}
      <ul class="documents" aria-label="Documents" tabIndex={-1}>
        {matching.slice(0, rows.value).map((it) => (
          <Row key={it.id} document={it} />
        ))}
      </ul>
      {matching.length > rows.value && (
        <button type="button" onClick={() => (rows.value += PAGE_ROWS)}>
          Show more ({matching.length - rows.value} left)
        </button>
      )}
    </>
  );
}

interface Props {
  document: DocumentInfo;
}

function Tick({ document }: Props) {
  const others = ticked.value.filter((id) => id !== document.id);
  return (
    <input
      type="checkbox"
      aria-label={`Ask ${document.source}`}
      disabled={isNote(document)}
      checked={others.length < ticked.value.length}
      onChange={(it) => setTicked(it.currentTarget.checked ? [...others, document.id] : others)}
    />
  );
}

function TickRow({ document }: Props) {
  return (
    <li>
      <label class="tick">
        <Tick document={document} /> {document.source}
      </label>
    </li>
  );
}

function FullRow({ document }: Props) {
  const { id, source, passages, unread } = document;
  const isOwned = isUsers(library.value);
  return (
    <li class="row">
      <Tick document={document} />
      <div class="about">
        <button class="name" onClick={() => openSource({ document: id, source })}>
          {source}
        </button>
        {isNote(document) && <span class="tag generated">Generated</span>}
        {isNote(document) && standingOfNote(document) !== "current" && (
          <span class="tag stale">Its source has changed: not used</span>
        )}
        {isOutdated(document) && <span class="tag stale">Read by an older version</span>}
        {unread.length > 0 && <p class="note gaps">The app {describeGaps(document)}</p>}
      </div>
      <span class="note length">{count(passages, "passage")}</span>
      {isOwned && !isNote(document) && (
        <FileButton
          class="quiet"
          aria-label={`Replace ${source}`}
          title={`Replace ${source}`}
          onPick={([file]) => replace(document, file)}
        >
          <Icon name="replace" />
        </FileButton>
      )}
      {(isOwned || (library.value.kind === "sample" && isNote(document))) && (
        <IconButton
          name="trash"
          label={`Remove ${source}`}
          onClick={() => removeDocument(document).catch(warn)}
        />
      )}
    </li>
  );
}

/** The new file goes by its own name, in the old one's folder. */
function replace({ id, source }: DocumentInfo, file: File): void {
  const folder = hasWebScheme(source) ? "" : source.replace(/[^/]*$/, "");
  enqueue([{ name: folder + file.name, content: file, replaces: id }]);
}
