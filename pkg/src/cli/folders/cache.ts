/** The index of each `--docs`, kept in the user's cache folder for them alone. */
import { createHash, randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, realpath, rm, stat, writeFile } from "node:fs/promises";
import path from "node:path";
import { version } from "../../../../package.json";
import { IMPORTER_VERSION } from "../../importers/version";
import { cacheFolder, hasCode, writeAtomically } from "../../node/files";
import { isWebUrl } from "../../url";
import { spellings } from "./exclude";
import type { Finder } from "./find";
import { createMemory, type Memory } from "./sync";

const KEY = /^[\da-f]{32}$/;
/** The paths that it indexes. It is written at each use. */
const PATHS = "paths.json";
const READINGS = `readings-${version}-${IMPORTER_VERSION}.json`;
/** One for each process that has the library open. */
const USER = /^user-(\d+)-/;
const UNUSED_MS = 30 * 24 * 3600 * 1000;

export function indexesFolder(): string {
  return process.env.SELFRAG_INDEXES || cacheFolder("indexes");
}

export class CachedIndex {
  readonly library: string;
  readonly #user: string;

  private constructor(private readonly folder: string) {
    this.library = path.join(folder, "library");
    this.#user = path.join(folder, `user-${process.pid}-${randomUUID()}`);
  }

  static async open({ paths, options: { exclude, baseUrl } }: Finder): Promise<CachedIndex> {
    const places = await Promise.all(paths.map((it) => (isWebUrl(it) ? it : realpath(it))));
    const patterns = paths.map((given) => exclude?.map((it) => spellings(it, given)));
    const identity = JSON.stringify([places, patterns, baseUrl]);
    const key = createHash("sha256").update(identity).digest("hex").slice(0, 32);
    const index = new CachedIndex(path.resolve(indexesFolder(), key));
    await mkdir(index.library, { recursive: true, mode: 0o700 });
    await writeFile(index.#user, "", { mode: 0o600 });
    await index.#write(PATHS, places);
    await removeIndexes(isForsaken);
    return index;
  }

  async recall(): Promise<Memory> {
    const read = async () => createMemory(await readJson(path.join(this.folder, READINGS)));
    return read().catch(() => createMemory());
  }

  remember({ readings }: Memory): Promise<void> {
    return this.#write(READINGS, [...readings]);
  }

  async empty(): Promise<void> {
    await rm(this.library, { recursive: true, force: true });
    await mkdir(this.library, { mode: 0o700 });
  }

  close(): Promise<void> {
    return rm(this.#user, { force: true });
  }

  #write(name: string, value: unknown): Promise<void> {
    return writeAtomically(path.join(this.folder, name), JSON.stringify(value), 0o600);
  }
}

/** Removes those that `isUnwanted` picks, unless a running command has them open. */
export async function removeIndexes(isUnwanted: (folder: string) => Promise<boolean>) {
  const outcome = { removed: 0, users: [] as number[] };
  for (const key of await namesIn(indexesFolder())) {
    const folder = path.join(indexesFolder(), key);
    if (!KEY.test(key) || !(await isUnwanted(folder))) continue;
    const users = (await namesIn(folder)).map((it) => Number(USER.exec(it)?.[1])).filter(isRunning);
    outcome.users.push(...users);
    if (users.length > 0) continue;
    await rm(folder, { recursive: true, force: true });
    outcome.removed++;
  }
  return outcome;
}

/** Nothing would ever again bring it up to date, so it would keep deleted files' text. */
async function isForsaken(folder: string): Promise<boolean> {
  const isGone = (place: string) =>
    stat(place).then(
      () => false,
      (cause: unknown) => hasCode(cause, "ENOENT"),
    );
  try {
    const file = path.join(folder, PATHS);
    if (Date.now() - (await stat(file)).mtimeMs > UNUSED_MS) return true;
    const places = (await readJson<string[]>(file)).filter((it) => !isWebUrl(it));
    return (await Promise.all(places.map(isGone))).includes(true);
  } catch {
    // Another command is making it, or removing it.
    return false;
  }
}

async function readJson<T>(file: string): Promise<T> {
  return JSON.parse(await readFile(file, "utf8"));
}

function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch((cause: unknown) => {
    if (hasCode(cause, "ENOENT")) return [];
    throw cause;
  });
}

function isRunning(pid: number): boolean {
  try {
    // In a container, an earlier command may have had this one's number.
    return pid > 0 && pid !== process.pid && process.kill(pid, 0);
  } catch {
    return false;
  }
}
