/** @import { DocumentInfo, Status } from "../selfrag/index.js" */
import { announce, byId, element } from "../dom.js";
import { count, messageOf } from "../words.js";
import { reportFailure } from "./failures.js";

const list = byId("document-list");
const byName = new Intl.Collator(undefined, { numeric: true });
/** @type {Map<string, HTMLElement>} Rows are kept, so that adding does not move the focus. */
const rows = new Map();

/**
 * @param {DocumentInfo[]} documents
 * @param {Status["library"]} library
 * @param {(id: string) => Promise<void>} remove
 */
export function showDocuments(documents, library, remove) {
  const sorted = documents.toSorted((a, b) => byName.compare(a.source, b.source));
  const wanted = new Map(sorted.map((it) => [JSON.stringify([it.id, it.passages]), it]));
  for (const [key, row] of rows) {
    if (wanted.has(key)) continue;
    if (row.contains(document.activeElement)) byId("documents-heading").focus();
    row.remove();
    rows.delete(key);
  }
  let following = list.firstElementChild;
  for (const [key, info] of wanted) {
    if (rows.has(key)) following = following?.nextElementSibling ?? null;
    else rows.set(key, list.insertBefore(documentRow(info, remove), following));
  }
  byId("document-count").textContent = documents.length ? String(documents.length) : "";
  byId("storage").textContent = describeStorage(library);
  byId("invitation").hidden = documents.length > 0;
}

/**
 * @param {DocumentInfo} info
 * @param {(id: string) => Promise<void>} remove
 */
function documentRow({ id, source, passages }, remove) {
  const button = element("button", "quiet", "Remove");
  button.ariaLabel = `Remove ${source}`;
  button.addEventListener("click", async () => {
    try {
      await remove(id);
      announce(`Removed ${source}.`);
    } catch (error) {
      reportFailure(source, error);
      announce(messageOf(error));
    }
  });
  const size = element("p", "note", count(passages, "passage"));
  return element("li", "row", element("div", "", element("p", "name", source), size), button);
}

/** @param {Status["library"]} library */
function describeStorage({ documents, storage, persisted }) {
  if (storage === "memory") {
    return "This browser gives no storage here, so documents last only until the page closes.";
  }
  if (documents === 0) return "None yet. What you add is saved in this browser.";
  return persisted
    ? "Saved in this browser, which has agreed to keep them."
    : "Saved in this browser. It has not agreed to keep them, and may clear them if space runs low.";
}
