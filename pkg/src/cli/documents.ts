/** `--docs` and `--library`, as the library that a command reads. */
import { asSelfRagError, messageOf, SelfRagError } from "../error";
import type { OpenOptions, SelfRag } from "../index";
import { exists } from "../node/files";
import { isWebUrl } from "../url";
import { CachedIndex, indexesFolder, removeIndexes } from "./folders/cache";
import { Finder, type FindOptions } from "./folders/find";
import { inTurn } from "./folders/lock";
import { nameOutdated } from "./folders/report";
import { checkSomeRead, createMemory, type Memory, sync, type SyncOptions } from "./folders/sync";
import { type ModelOptions, withSelfRag } from "./open";
import { say, showProgress } from "./progress";

export interface DocumentOptions extends ModelOptions, FindOptions {
  docs?: string[];
  library?: string;
  /** If false, the index of `docs` is held in memory alone. */
  cache?: boolean;
  /** Whether `work` may start before a large index has its vectors, or needs none at all. */
  vectors?: "all" | "some" | "none";
}

const DAMAGED = "The cached index was damaged, and is cleared. Run the command again.";
/** So many passages take about as long to embed as a few questions take to answer. */
const WORTH_WAITING_FOR = 300;

export type Following = Pick<SyncOptions, "signal" | "onProgress">;

/** Opening a path that does not exist would make an empty library there. */
export async function checkLibrary(library?: string): Promise<void> {
  if (library && !isWebUrl(library) && !(await exists(library))) {
    throw new SelfRagError(
      "library_missing",
      `There is no ${library}. "selfrag index" writes one.`,
    );
  }
}

/** For a command that answers and ends. A file that cannot be opened makes its status 1. */
export async function withDocuments<T>(
  options: DocumentOptions,
  work: (rag: SelfRag) => Promise<T>,
  preload?: OpenOptions["preload"],
): Promise<T> {
  if (!options.docs) {
    await checkLibrary(options.library);
    const begin = async (rag: SelfRag) => {
      nameOutdated(await rag.documents());
      return work(rag);
    };
    return withSelfRag(options, begin, preload);
  }
  const docs = await Docs.open(options.docs, options);
  const answer = async (rag: SelfRag) => {
    const { vectors = "all" } = options;
    const { counts } = await docs.update(rag, { embed: vectors === "all" ? "now" : "later" });
    checkSomeRead(counts, docs.finder.paths);
    if (counts.closed > 0) process.exitCode = 1;
    if (vectors === "all") await rag.finishIndexing({ onProgress: showProgress });
    if (vectors === "some") await finishIfShort(rag);
    return work(rag);
  };
  return docs.withLibrary(answer, preload).finally(() => docs.close());
}

/** Embeds what is waiting, unless there is so much that answers had better come first. */
export async function finishIfShort(rag: SelfRag, following: Following = {}): Promise<void> {
  if ((await rag.status()).library.waiting > WORTH_WAITING_FOR) return;
  await rag.finishIndexing({ onProgress: showProgress, ...following });
}

/** The files of `--docs`, with their index in the cache if there can be one. */
export class Docs {
  private constructor(
    readonly finder: Finder,
    readonly index: CachedIndex | undefined,
    private readonly memory: Memory,
    private readonly options: ModelOptions,
  ) {}

  static async open(paths: string[], options: DocumentOptions): Promise<Docs> {
    const finder = await Finder.open(paths, options);
    const withoutCache = (cause: unknown) =>
      void say(`Cannot keep an index in ${indexesFolder()}: ${messageOf(cause)}.`);
    const index =
      options.cache === false ? undefined : await CachedIndex.open(finder).catch(withoutCache);
    return new Docs(finder, index, (await index?.recall()) ?? createMemory(), options);
  }

  /** A cached index that cannot be used is made again from the files. */
  async withLibrary<T>(work: (rag: SelfRag) => Promise<T>, preload: OpenOptions["preload"]) {
    const options = { ...this.options, library: this.index?.library };
    let hasOpened = false;
    const begin = (rag: SelfRag) => {
      hasOpened = true;
      return work(rag);
    };
    try {
      return await withSelfRag(options, begin, preload);
    } catch (error) {
      const isUnusable = ["library_corrupt", "library_newer"].includes(asSelfRagError(error).code);
      if (!isUnusable || !this.index) throw error;
      await this.index.empty();
      if (hasOpened) throw new SelfRagError("library_corrupt", DAMAGED, { cause: error });
      return withSelfRag(options, work, preload);
    }
  }

  update(rag: SelfRag, following: Following & Pick<SyncOptions, "embed">) {
    const { finder, index, memory } = this;
    const run = async () => {
      const listing = await finder.list();
      const counts = await sync(rag, listing, { ...following, memory });
      await index?.remember(memory);
      return { listing, counts };
    };
    return index ? inTurn(index.library, following.signal, run) : run();
  }

  async close(): Promise<void> {
    await this.index?.close();
  }
}

export async function clearCacheCommand(): Promise<void> {
  const { removed, users } = await removeIndexes(async () => true);
  say(`Removed ${removed} of the indexes in ${indexesFolder()}.`);
  if (users.length === 0) return;
  const message = `Others are open in process ${users.join(", ")}. Stop that, and clear again.`;
  throw new SelfRagError("library_locked", message);
}
