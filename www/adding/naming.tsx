/** Which document an addition becomes. None takes another's place unless the user says so. */
import type { DocumentInfo } from "selfrag";
import type { Addition } from "../storage/schema";
import { inquire } from "../ui/dialog";

const CHOICES = ["Keep both", "Replace", "Skip"] as const;
type Choice = (typeof CHOICES)[number];

/** What was given in one go. */
export interface Batch {
  size: number;
  /** The documents that it has made so far. */
  made: Set<string>;
  /** What to do whenever a name is taken. */
  choice?: Choice;
}

export type Shelf = Map<string, DocumentInfo>;

export interface Naming {
  id: string;
  name: string;
  /** A document of another id, which goes once this one is in. */
  supersedes?: string;
}

/** Gives nothing if the user skips it. `version` is the hash of its file, unless it is a URL. */
export async function chooseName(
  addition: Addition,
  version: string | undefined,
  shelf: Shelf,
  batch: Batch,
  signal: AbortSignal,
): Promise<Naming | undefined> {
  const { name, id, replaces, isLinked } = addition;
  if (id !== undefined || !version) return { id: id ?? name, name };
  if (replaces !== undefined) {
    const free = freeName(name, (it) => it !== replaces && shelf.has(it));
    return { id: free, name: free, supersedes: free === replaces ? undefined : replaces };
  }
  const twin = findTwin(name, version, shelf);
  if (twin && (!isLinked || twin.id === name)) return { id: twin.id, name: twin.source };
  if (!shelf.has(name)) {
    // The folder's copy takes over from one that was added by itself.
    return { id: name, name, supersedes: twin?.id.includes("/") ? undefined : twin?.id };
  }

  const free = freeName(name, (it) => shelf.has(it));
  const choice = batch.made.has(name)
    ? "Keep both"
    : (batch.choice ?? (await ask(addition, free, batch, signal)));
  if (choice === "Skip") return undefined;
  return choice === "Replace" ? { id: name, name } : { id: free, name: free };
}

/** The same file: under this name or a numbered one, or with more or less of its path. */
function findTwin(name: string, version: string, shelf: Shelf): DocumentInfo | undefined {
  const own = shelf.get(name);
  if (own?.version === version) return own;
  for (const held of shelf.values()) {
    if (held.version !== version) continue;
    const [one, other] = [`/${unnumbered(held.source)}`, `/${unnumbered(name)}`];
    if (one.endsWith(other) || other.endsWith(one)) return held;
  }
}

function unnumbered(name: string): string {
  return name.replace(/ \(\d+\)(?=(\.\w+)?$)/, "");
}

/** The number goes before the extension, which says how the file is read. */
function freeName(wanted: string, isTaken: (name: string) => boolean): string {
  let name = wanted;
  for (let copy = 2; isTaken(name); copy++) name = wanted.replace(/(\.\w+)?$/, ` (${copy})$1`);
  return name;
}

async function ask({ name, content }: Addition, free: string, batch: Batch, signal: AbortSignal) {
  const body = (
    <>
      <p>
        This library has a different document named “{name}”. If you keep both, the new one is named
        “{free}”.
      </p>
      {batch.size > 1 && (
        <label class="tick">
          <input type="checkbox" name="always" /> Do the same for the other files
        </label>
      )}
    </>
  );
  const fields = await inquire<"always">("That name is taken", [...CHOICES], body, {
    cancel: "",
    signal,
  });
  signal.throwIfAborted();
  // A pasted text is nowhere else, so closing the dialog does not throw it away.
  const choice = (fields?.action ?? (content instanceof Blob ? "Skip" : "Keep both")) as Choice;
  if (fields?.always) batch.choice = choice;
  return choice;
}
