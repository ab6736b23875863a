import { host } from "#host";
import type { Access } from "../access/access";
import { accessOf } from "../access/registry";
import type { AccessOptions } from "../access/types.js";
import { Connection } from "../connection";
import { aborted, invalid } from "../error";
import { toSpot } from "../lookup";
import { Queue } from "../queue";
import type {
  Added,
  AddOptions,
  Answer,
  AskOptions,
  Backend,
  DocumentInfo,
  DocumentInput,
  Passage,
  Place,
  Progress,
  Run,
  SearchOptions,
  SearchResult,
  Status,
  Verification,
  VerifyOptions,
} from "../types.js";
import { locateArchive, locateLibrary, toInput, toLabels, toModel } from "./input";
import { startRun } from "./run";

export interface OpenOptions extends AccessOptions {
  /**
   * A packed folder's URL or path, the files in it, or a tier's name; the default is `base`. Or an
   * open `SelfRag`, whose models, back end and worker this one then shares.
   */
  model?: string | URL | Iterable<File> | SelfRag;
  /**
   * The name of a stored library (in Node, its folder), or a `.selfrag` file, which is read and
   * never changed. Without one the documents are held in memory.
   */
  library?: string | URL | Blob;
  /** Lets `add` and `remove` change a copy in memory of a `.selfrag` file. Otherwise they refuse. */
  copy?: boolean;
  backend?: "auto" | Backend;
  /** For the CPU. The default suits the machine; a page that is not isolated gets one. */
  threads?: number;
  /** If false, only the embedder is loaded now. With `none`, each model waits for its first use. */
  preload?: boolean | "none";
  /** If false, a model that is stored whole is used as it is, even if its server has a new one. */
  update?: boolean;
  onProgress?: (progress: Progress) => void;
  signal?: AbortSignal;
}

/** A library, and the models that answer from it. */
export class SelfRag {
  readonly #connection: Connection;
  readonly #isStored: boolean;
  readonly #access?: Access;
  readonly #changes = new Queue();
  #closing?: Promise<void>;

  private constructor(connection: Connection, isStored: boolean, access?: Access) {
    this.#access = access;
    if (access) accessOf.set(this, access);
    this.#connection = connection;
    this.#isStored = isStored;
  }

  static async open(options: OpenOptions = {}): Promise<SelfRag> {
    const { backend = "auto", threads, preload = true, update, signal, onProgress } = options;
    const [beside, model] =
      options.model instanceof SelfRag
        ? [options.model.#connection, { model: "" }]
        : [undefined, toModel(options.model)];
    const library = { ...(await locateLibrary(options.library)), copy: options.copy };
    const connection = new Connection(beside, onProgress);
    const stop = () => connection.end(aborted());
    signal?.addEventListener("abort", stop);
    let access: Access | undefined;
    try {
      if ([options.sources, options.policy, options.audit].some((it) => it !== undefined)) {
        access = await (await import("../access/access")).Access.open(connection, options);
      }
      const settings = {
        ...model,
        lender: beside?.session,
        library,
        backend,
        threads,
        preload,
        update,
      };
      await connection.call("open", settings, { signal, onNotice: onProgress });
      return new SelfRag(connection, library.name !== undefined, access);
    } catch (error) {
      connection.end();
      await access?.close();
      throw error;
    } finally {
      signal?.removeEventListener("abort", stop);
    }
  }

  /**
   * Erases a stored library, even a damaged one, with no model. Wherever it is still open, calls
   * fail with `library_missing`.
   */
  static async erase(library: string): Promise<void> {
    const { name } = await locateLibrary(library);
    if (name === undefined) throw invalid("Give the name of a stored library to erase.");
    const connection = new Connection();
    await connection.call("erase", name).finally(() => connection.end());
  }

  /** Adds or replaces a document. */
  async add(document: DocumentInput, options: AddOptions = {}): Promise<Added> {
    const { id, domain, metadata, embed = "now", signal, onProgress } = options;
    if (!["now", "later"].includes(embed)) throw invalid(`embed is ${embed}. Give now or later.`);
    if (this.#isStored) host.persist();
    return this.#inTurn(async () => {
      const input = await toInput(document, id);
      const transfer = "bytes" in input ? [input.bytes.buffer] : [];
      const labels = await toLabels(input, options);
      const addition = { input, id, domain, metadata, embed, labels };
      return [this.#connection.call("add", addition, { signal, onNotice: onProgress, transfer })];
    });
  }

  /** Resolves once every passage has its vector, which `embed: "later"` leaves to the background. */
  finishIndexing({
    signal,
    onProgress,
  }: Pick<AddOptions, "signal" | "onProgress"> = {}): Promise<void> {
    return this.#connection.call("finishIndexing", undefined, { signal, onNotice: onProgress });
  }

  ask(question: string, options: AskOptions = {}): Run {
    const { history, filter, mode, threshold, keepUnsupported, weights, limits } = options;
    const request = {
      question,
      history,
      filter,
      mode,
      threshold,
      keepUnsupported,
      weights,
      limits,
    };
    const { identity } = options;
    return startRun(
      (onNotice, signal): Promise<Answer> =>
        this.#access?.ask(request, { identity, signal }, onNotice) ??
        this.#connection.call("ask", request, { signal, onNotice }),
      options.signal,
    );
  }

  search(query: string, options: SearchOptions = {}): Promise<SearchResult> {
    const { k, filter, keywordsOnly, signal } = options;
    const request = { query, k, filter, keywordsOnly };
    return (
      this.#access?.search(request, options) ?? this.#connection.call("search", request, { signal })
    );
  }

  /** Gives each sentence of `text` the model's verdict, and the passage that it rests on. */
  verify(text: string, options: VerifyOptions = {}): Promise<Verification> {
    const { passage, filter, signal } = options;
    const request = { text, passage, filter };
    return (
      this.#access?.verify(request, options) ?? this.#connection.call("verify", request, { signal })
    );
  }

  /** The passage at a citation, between its neighbours. None, if the caller cannot read it now. */
  async surroundings(
    place: Pick<Place, "document" | "start" | "origin">,
    options: Pick<SearchOptions, "identity" | "signal"> = {},
  ): Promise<Passage[]> {
    const [request, { signal }] = [{ place: toSpot(place) }, options];
    return (
      this.#access?.read(request, options) ??
      this.#connection.call("surroundings", request, { signal })
    );
  }

  documents(): Promise<DocumentInfo[]> {
    return this.#connection.call("documents", undefined);
  }

  /** Says whether the document was there. An `add` of it that is still running is aborted. */
  remove(id: string): Promise<boolean> {
    return this.#inTurn(async () => [this.#connection.call("remove", id)]);
  }

  /** Checks a whole `.selfrag` file, and then adds all of its documents in one change. */
  async import(file: string | URL | Blob): Promise<void> {
    if (this.#isStored) host.persist();
    await this.#connection.call("import", await locateArchive(file));
  }

  /** The library as one `.selfrag` file. */
  async export(): Promise<Blob> {
    const archive = await this.#connection.call("export", undefined);
    return new Blob([archive], { type: "application/octet-stream" });
  }

  status(): Promise<Status> {
    return this.#connection.call("status", undefined);
  }

  /** Stops what is running, clears the disk of removed documents, and frees unshared models. */
  close(): Promise<void> {
    return (this.#closing ??= this.#close());
  }

  /** Sends changes in the order of their calls, though a file takes a while to read. */
  async #inTurn<T>(send: () => Promise<[Promise<T>]>): Promise<T> {
    return (await this.#changes.run(send))[0];
  }

  async #close(): Promise<void> {
    try {
      const { hasEnded } = this.#connection;
      if (!hasEnded) await this.#inTurn(async () => [this.#connection.call("close", undefined)]);
    } finally {
      this.#connection.end();
      await this.#access?.close();
    }
  }
}
