/** What the app keeps in IndexedDB, beside the package's own libraries and models. */
import type { DBSchema } from "idb";
import type { Answer, AskOptions, Sentence } from "selfrag";

export interface Library {
  /** A `site` library is ready-made and read-only, and its id is its URL. */
  kind: "own" | "sample" | "site";
  /** Never used again once it is deleted, so that no tab can write into what is left of it. */
  id: string;
  name: string;
  questions?: string[];
  /** It takes what is added while the sample or a ready-made library is open. */
  isHome?: boolean;
  /** How many it last held, by which an evicted library is told from an empty one. */
  documents?: number;
  /** Removed documents, hidden everywhere, that can still be brought back. */
  binned?: string[];
  folders?: LinkedFolder[];
  /** Set while it is being filled or erased. If that is cut short, the next start erases it. */
  isUnlisted?: boolean;
}

export interface LinkedFolder {
  /** The first part of its documents' names. */
  name: string;
  handle: FileSystemDirectoryHandle;
}

/** A linked folder's file, as it was last read. */
export interface LinkedFile {
  path: string;
  /** Its size and time. */
  stamp: string;
  /** Missing if it could not be read, or was skipped. */
  document?: string;
  version?: string;
}

export type Controls = Pick<AskOptions, "threshold" | "weights" | "keepUnsupported">;

export interface Turn {
  id: string;
  conversation: string;
  library: string;
  time: number;
  question: string;
  controls: Controls;
  /** When its controls were last changed. */
  tuned?: number;
  /** The documents that were ticked. Without any, all are asked. */
  ticked?: string[];
  /** Missing if it failed, was stopped, or the page closed first. */
  answer?: Answer;
  error?: string;
  /** What was verified before it was stopped. */
  sentences?: Sentence[];
  /** How many documents were still being added when it was asked. */
  unread?: number;
  /** The documents behind its answer that an older importer had read. */
  outdated?: string[];
  /** The tab that owes it an answer, and whether that still waits for the model. */
  pending?: { tab: string; isEarly: boolean };
}

/** A document on its way into the open library. */
export interface Addition {
  name: string;
  /** A file, a pasted text, or a URL. */
  content: Blob | { text: string } | string;
  /** Given where it is known already which document this is. */
  id?: string;
  /** The document whose place it takes, whatever its name. */
  replaces?: string;
  /** It is read again only if that document is still there, at this version. */
  only?: string;
  /** It comes from a linked folder, and so keeps its own path. */
  isLinked?: boolean;
  metadata?: Record<string, unknown>;
}

/** An addition that outlasts its tab. */
export interface Waiting {
  id: string;
  tab: string;
  library: string;
  addition: Addition;
}

type InLibrary = [library: string, name: string];

export interface Schema extends DBSchema {
  libraries: { key: string; value: Library };
  /** The files of libraries that format 1 imported, each until its library is first opened. */
  archives: { key: string; value: { file: Blob } };
  originals: { key: InLibrary; value: Blob };
  linked: { key: InLibrary; value: LinkedFile };
  waiting: { key: InLibrary; value: Waiting };
  turns: { key: string; value: Turn };
}
