import type { Bytes, Call } from "../protocol";
import type { HelperJob } from "./cpu/instance";
import type { Store } from "./library/store";

export type { Bytes };

export type Part = "generator" | "reader" | "embedder" | "reranker";

export interface Shard {
  file: string;
  bytes: number;
  sha256: string;
  /** Its seal, which is quicker to check. Release 0.1.0 wrote none. */
  checksum?: string;
}

/** Downloads that are kept for the next visit. Keeping is best effort, and never fails. */
export interface DownloadCache {
  has(keys: string[]): Promise<boolean[]>;
  /** Where they can be listed, so that a model that has been replaced can be cleared away. */
  keys?(): Promise<string[]>;
  /** It may detach `room`, and give as much as fits in the same memory. */
  get(key: string, room?: Bytes): Promise<Bytes | undefined>;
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
  /** Says whether it has read a file that matches its checksum. Any other is fetched and hashed. */
  readLocalShard?(url: string, shard: Shard, room: Bytes): Promise<boolean>;
  openStore(name: string): Promise<Store>;
  /** Resolves once waiting messages have been handled. */
  nextTurn(): Promise<void>;
  cores: number;
  /** Starts a thread for the kernels, which ends with this one. The others do without it if it fails. */
  spawnHelper?(job: HelperJob): void;
  /** Builds a segment's graph on a thread of its own, which an abort ends. */
  buildGraphApart?(vectors: Bytes, signal: AbortSignal): Promise<Bytes>;
}
