import type { Bytes, Call } from "../protocol";
import type { HelperJob } from "./cpu/instance";
import type { Store } from "./library/store";

export type { Bytes };

export type Part = "generator" | "reader" | "embedder" | "reranker";

/** Downloads that are kept for the next visit. Keeping is best effort, and never fails. */
export interface DownloadCache {
  has(key: string): Promise<boolean>;
  /** Where they can be listed, so that a model that has been replaced can be cleared away. */
  keys?(): Promise<string[]>;
  get(key: string): Promise<Bytes | undefined>;
  put(key: string, bytes: Bytes): Promise<void>;
  delete(key: string): Promise<void>;
  /** Lets one tab at a time fetch what `key` names. */
  exclusive<T>(key: string, work: () => Promise<T>): Promise<T>;
}

/** What the worker needs of a browser, Node or an edge runtime. */
export interface Platform {
  /** As the global one, but in Node it reads `file:` URLs too. */
  fetch(url: string, init?: RequestInit): Promise<Response>;
  /** One of the package's own modules, by its name without `.wasm`. */
  compile(name: string): Promise<WebAssembly.Module>;
  /** The URL of a packed folder that holds `part`. Node packs a tier on first use. */
  locate(model: string, part: Part, call: Call): Promise<string>;
  downloads: DownloadCache;
  openStore(name: string): Promise<Store>;
  /** Resolves once waiting messages have been handled. */
  nextTurn(): Promise<void>;
  cores: number;
  /** Starts a thread for the kernels, which ends with this one. The others do without it if it fails. */
  spawnHelper?(job: HelperJob): void;
  /** Builds a segment's graph on a thread of its own, which an abort ends. */
  buildGraphApart?(vectors: Bytes, signal: AbortSignal): Promise<Bytes>;
}
