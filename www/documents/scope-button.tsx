import { documents } from "../library/session";
import { documentsById, isNote } from "../library/standing";
import { ticked } from "../library/ticked";
import { inquire } from "../ui/dialog";
import { Icon } from "../ui/icon";
import { count } from "../words";
import { DocumentList } from "./document-list";

/** Says which documents are asked, and opens the list to tick them in. */
export function ScopeButton() {
  const { length } = documents.value.filter((it) => !isNote(it));
  const [first, second] = ticked.value;
  if (length < 2 && !first) return null;
  const choose = () => inquire("Documents to ask", "Done", <DocumentList />, { cancel: "" });
  const only = second
    ? count(ticked.value.length, "document")
    : documentsById.value.get(first!)?.source;
  return (
    <button type="button" class={`quiet scope ${first ? "narrowed" : ""}`} onClick={choose}>
      <Icon name="documents" />
      <span>{first ? `Only ${only ?? first}` : `All ${count(length, "document")}`}</span>
    </button>
  );
}
