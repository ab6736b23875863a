/** The library that a bundle publishes. */
import path from "node:path";
import { invalid, SelfRagError } from "../../error";
import { privacyOfName } from "../../importers/private";
import type { DocumentInfo } from "../../index";
import type { Finder } from "../folders/find";
import { listSome, nameOutdated } from "../folders/report";
import { checkSomeRead, sync } from "../folders/sync";
import { withLibraryFile } from "../library-file";
import { type ModelOptions, withSelfRag } from "../open";
import { say } from "../progress";
import type { BundleFolder } from "./folder";

export const LIBRARY = "library.selfrag";

export async function publishFiles(finder: Finder, out: BundleFolder, options: ModelOptions) {
  await withLibraryFile(await out.claim(LIBRARY), options, async (file) => {
    const counts = await sync(file.rag, await finder.list());
    if (counts.closed > 0) {
      const message = "Nothing was published, since what cannot be opened may have changed.";
      throw new SelfRagError("unreadable_file", `${message} Mend that, or --exclude it.`);
    }
    // What was erased from the last page must leave the published library too.
    if (!file.isNew || counts.added > 0) await file.save();
    checkSomeRead(counts, finder.paths);
    listPublished(await file.rag.documents());
    await file.describe(counts);
  });
}

/** Opening it checks it, and renews its vectors if another embedder made them. */
export function publishLibrary(out: BundleFolder, options: ModelOptions & { library?: string }) {
  return withSelfRag(
    options,
    async (rag) => {
      const documents = await rag.documents();
      const unfit = documents.filter(isUnfit).map(({ id }) => id);
      if (unfit.length > 0) {
        throw invalid(
          `${options.library} holds secrets or paths of this machine: ${listSome(unfit)}. Index its files again, or give --docs.`,
        );
      }
      nameOutdated(documents);
      await out.write(LIBRARY, new Uint8Array(await (await rag.export()).arrayBuffer()));
      listPublished(documents);
    },
    "none",
  );
}

function isUnfit({ id, source }: DocumentInfo): boolean {
  const isLocal = id !== source && (path.isAbsolute(id) || id.startsWith("file:"));
  return isLocal || privacyOfName(source) === "secret";
}

function listPublished(documents: DocumentInfo[]): void {
  say("Whoever can reach the folder can read the whole text of:");
  for (const { source } of documents) say(`  ${source}`);
}
