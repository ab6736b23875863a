/** The documents of a command that goes on serving. It answers once they are read. */
import { asSelfRagError, invalid } from "../error";
import { type OpenOptions, SelfRag } from "../index";
import { isWebUrl } from "../url";
import {
  Docs,
  type DocumentOptions,
  finishIfShort,
  type Following,
  withDocuments,
} from "./documents";
import type { Listing } from "./folders/find";
import { describeCounts } from "./folders/report";
import { checkSomeRead } from "./folders/sync";
import { watchDocuments } from "./folders/watch";
import { say, showProgress } from "./progress";

export class ServedDocuments {
  readonly #stop = new AbortController();
  #watching?: Promise<void>;
  #rag?: SelfRag;
  /** How many are running. They share the work. */
  #embeddings = 0;

  private constructor(
    private readonly library: string | undefined,
    private readonly docs: Docs | undefined,
    private readonly following: Following,
  ) {}

  /** With `watch` it follows the files until `close`. */
  static async read(options: DocumentOptions & { watch?: boolean }, following: Following = {}) {
    const { library, watch = false } = options;
    if (!options.docs) {
      if (watch) throw invalid("--watch follows files. Give --docs PATH.");
      // This checks it and names what is outdated. One at a URL would be fetched twice.
      if (library && !isWebUrl(library))
        await withDocuments(options, async () => undefined, "none");
      return new ServedDocuments(library, undefined, following);
    }
    const docs = await Docs.open(options.docs, options);
    const served = new ServedDocuments(docs.index?.library, docs, following);
    if (!docs.index) {
      if (watch) throw invalid("--watch needs the cache, in which it keeps its index.");
      return served;
    }
    try {
      const { listing, counts } = await updateIndex(docs, following);
      if (watch) served.#follow(docs, listing);
      else checkSomeRead(counts, docs.finder.paths);
      return served;
    } catch (error) {
      await docs.close();
      throw error;
    }
  }

  /** Whether some passages can only be found by keyword so far. */
  get isIndexing(): boolean {
    return this.#embeddings > 0;
  }

  /** The server's own `SelfRag`, which embeds in the time that its callers leave. */
  async open(settings: OpenOptions): Promise<SelfRag> {
    const { library, docs, following } = this;
    const rag = await SelfRag.open({ ...settings, library });
    if (!docs) return rag;
    try {
      if (!docs.index) {
        const { counts } = await docs.update(rag, { ...following, embed: "later" });
        checkSomeRead(counts, docs.finder.paths);
      }
      await finishIfShort(rag, following);
    } catch (error) {
      await rag.close();
      throw error;
    }
    this.#rag = rag;
    await this.#embedRest();
    return rag;
  }

  async close(): Promise<void> {
    this.#stop.abort();
    await Promise.resolve(this.#watching).finally(() => this.docs?.close());
  }

  #follow(docs: Docs, synced: Listing): void {
    const { signal } = this.#stop;
    const update = async () => {
      const { listing, counts } = await updateIndex(docs, { signal });
      // A worker that has crashed is replaced at the next request, and that one embeds the rest.
      await this.#embedRest().catch(() => undefined);
      if (counts.added + counts.dropped > 0) say(`Updated: ${describeCounts(counts)}.`);
      return listing;
    };
    this.#watching = watchDocuments(docs.finder, synced, update, signal);
  }

  /** Resolves once the work has begun. */
  async #embedRest(): Promise<void> {
    const rag = this.#rag;
    if (!rag || (await rag.status()).library.waiting === 0) return;
    this.#embeddings++;
    void rag
      .finishIndexing({ onProgress: showProgress })
      .catch((error: unknown) => {
        const { code, message } = asSelfRagError(error);
        if (code !== "closed") say(`Indexing stopped: ${message}`);
      })
      .finally(() => this.#embeddings--);
  }
}

/** The files are read on a thread of their own. The server's sees each change, and waits for none. */
function updateIndex(docs: Docs, following: Following) {
  return docs.withLibrary((rag) => docs.update(rag, { ...following, embed: "later" }), "none");
}
