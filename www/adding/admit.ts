/** Puts one addition into the open library. */
import type { Added, DocumentInfo, DocumentInput, Progress } from "selfrag";
import { binnedIn, emptyBin, erase } from "../library/bin";
import { isPdf, keepOriginal, versionOf } from "../library/originals";
import type { Session } from "../library/session";
import { documentsById } from "../library/standing";
import { fetchPdfViewer } from "../offline/readers";
import type { Addition } from "../storage/schema";
import { tellTabs } from "../storage/tabs";
import { warn } from "../ui/notices";
import { messageOf } from "../words";
import { type Batch, chooseName, type Shelf } from "./naming";

/** The package refuses a larger file by name, without reading it. */
export const MAX_FILE_BYTES = 256 * 2 ** 20;

export interface Context {
  opened: Session;
  /** The library's documents, which this keeps up to date. */
  shelf: Shelf;
  signal: AbortSignal;
  onProgress(progress: Progress): void;
}

export async function listShelf({ rag }: Session): Promise<Shelf> {
  return new Map((await rag.documents()).map((it) => [it.id, it]));
}

export type Outcome = "added" | "renamed" | "replaced" | "reread" | "unchanged";

/** Gives nothing if the user skips it. */
export async function admit(
  addition: Addition,
  batch: Batch,
  context: Context,
): Promise<(Added & { outcome: Outcome }) | undefined> {
  const { opened, signal, onProgress } = context;
  if (isOvertaken(addition, context.shelf)) return undefined;
  const file = fileOf(addition);
  const version = file && file.size <= MAX_FILE_BYTES ? await versionOf(file) : undefined;
  // What was removed is no rival for a name.
  await emptyBinFor(addition, version, context);
  if (context.shelf.has(addition.name) && addition.id === undefined) {
    context.shelf = await listShelf(opened);
  }
  const naming = await chooseName(addition, version, context.shelf, batch, signal);
  if (!naming) return undefined;

  const { id, name, supersedes } = naming;
  const before = context.shelf.get(id);
  const metadata = addition.metadata ?? before?.metadata;
  const domain = ownDomainOf(context.shelf.get(supersedes ?? id));
  const input = inputOf(addition, name);
  const added = await opened.rag.add(input, { id, domain, metadata, signal, onProgress });
  context.shelf.set(id, added);
  batch.made.add(id);
  await keepOriginal(opened.library, id, file).catch((error) => {
    if (error?.name !== "QuotaExceededError") return;
    warn(`${name} was added, but there was no room to keep the file itself: ${messageOf(error)}`);
  });
  if (supersedes !== undefined) {
    await erase(opened, supersedes);
    context.shelf.delete(supersedes);
  }
  tellTabs("documents");
  if (file && (await isPdf(file))) fetchPdfViewer();
  if (added.unchanged) return { ...added, outcome: "unchanged" };
  if (before?.version === added.version) return { ...added, outcome: "reread" };
  if (added.replaced || supersedes !== undefined) return { ...added, outcome: "replaced" };
  return { ...added, outcome: name === addition.name ? "added" : "renamed" };
}

/** Only one that its name does not imply: giving a domain hides a document's folders from a policy. */
function ownDomainOf(document?: DocumentInfo): string | undefined {
  const isImplied =
    document?.domain === "default" || document?.source.startsWith(`${document.domain}/`);
  return isImplied ? undefined : document?.domain;
}

/** The document to be read again has been removed or replaced meanwhile. */
function isOvertaken({ id = "", only }: Addition, shelf: Shelf): boolean {
  return only !== undefined && !(documentsById.value.has(id) && shelf.get(id)?.version === only);
}

async function emptyBinFor({ name, id }: Addition, version: string | undefined, context: Context) {
  const isInTheWay = (binned: string) =>
    binned === (id ?? name) || context.shelf.get(binned)?.version === version;
  if (!binnedIn(context.opened.library).some(isInTheWay)) return;
  await emptyBin(context.opened);
  context.shelf = await listShelf(context.opened);
}

/** A text's bytes are those that the package hashes. */
function fileOf({ content }: Addition): Blob | undefined {
  if (typeof content === "string") return undefined;
  return content instanceof Blob ? content : new Blob([content.text.replace(/^\uFEFF?/, "\uFEFF")]);
}

function inputOf({ content }: Addition, name: string): DocumentInput {
  if (typeof content === "string") return content;
  return content instanceof Blob ? new File([content], name) : { name, text: content.text };
}
