import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import path from "node:path";
import { invalid } from "../../error";
import { hasCode, writeAtomically } from "../../node/files";
import { BUNDLE_RECORD as RECORD } from "../folders/walk";

/** A folder to host. Only what is on its record is ever replaced or removed. */
export class BundleFolder {
  readonly #written = new Set<string>();

  private constructor(
    readonly root: string,
    private readonly earlier: Set<string>,
    private readonly others: Set<string>,
  ) {}

  static async open(root: string): Promise<BundleFolder> {
    const present = await filesIn(root).catch((error: unknown) => {
      if (hasCode(error, "ENOENT")) return [];
      throw hasCode(error, "ENOTDIR") ? invalid(`${root} is a file. Give a folder.`) : error;
    });
    const listed = new Set<unknown>(
      await readFile(path.join(root, RECORD), "utf8")
        .then(JSON.parse)
        .then(Array.from, () => []),
    );
    const others = present.filter((file) => !listed.has(file));
    if (listed.size === 0 && others.some((file) => !file.startsWith("."))) {
      throw invalid(`${root} holds files that selfrag did not write. Give a new or empty folder.`);
    }
    const earlier = present.filter((file) => listed.has(file));
    return new BundleFolder(root, new Set(earlier), new Set(others));
  }

  /** Records a file before it is written, so that a run that was cut short can be repeated. */
  async claim(file: string): Promise<string> {
    const location = path.join(this.root, file);
    if (this.others.has(file)) {
      throw invalid(`${location} is in the way, and selfrag did not write it. Move it.`);
    }
    await mkdir(path.dirname(location), { recursive: true });
    this.#written.add(file);
    await this.#record([...this.earlier, ...this.#written]);
    return location;
  }

  async write(file: string, bytes: Uint8Array | string): Promise<void> {
    await writeAtomically(await this.claim(file), bytes);
  }

  async copyFrom(folder: string, unwanted: string[] = []): Promise<void> {
    for (const file of await filesIn(folder)) {
      if (unwanted.includes(file)) continue;
      await this.write(file, await readFile(path.join(folder, file)));
    }
  }

  /** Removes what only an earlier run wrote. */
  async finish(): Promise<void> {
    for (const file of this.earlier) {
      if (!this.#written.has(file)) await rm(path.join(this.root, file), { force: true });
    }
    await this.#record([...this.#written]);
  }

  #record(files: string[]): Promise<void> {
    return writeAtomically(path.join(this.root, RECORD), JSON.stringify([...new Set(files)]));
  }
}

async function filesIn(folder: string, prefix = ""): Promise<string[]> {
  const files: string[] = [];
  for (const entry of await readdir(path.join(folder, prefix), { withFileTypes: true })) {
    const name = prefix + entry.name;
    files.push(...(entry.isDirectory() ? await filesIn(folder, `${name}/`) : [name]));
  }
  return files;
}
