/** `--exclude`: gitignore's rules, within each folder that was given. */
import { readdir } from "node:fs/promises";
import path from "node:path";
import ignore from "ignore";
import { invalid } from "../../error";

/** `relative` has forward slashes, and ends in one if it is a folder. */
export type Test = (relative: string) => boolean;

export class Exclusions {
  readonly #idle: Set<string>;
  /** What was left out unopened, where an idle pattern may yet match. */
  readonly #unopened: { folder: string; relative: string; test: Test }[] = [];

  constructor(private readonly patterns: string[] = []) {
    this.#idle = new Set(patterns);
  }

  /** Of several paths, such as those of `docs/*`, a pattern may name some. */
  among(paths: string[]): string[] {
    if (paths.length < 2) return paths;
    return paths.filter((given) => {
      const { dir, base } = path.parse(path.resolve(given));
      const test = this.within(dir);
      return !test(base) && !test(`${base}/`);
    });
  }

  within(folder: string): Test {
    const spelled = this.patterns.map((pattern) => spellings(pattern, folder));
    const all = ignore({ allowRelativePaths: true }).add(spelled.flat());
    const each = spelled.map((lines) =>
      ignore({ allowRelativePaths: true }).add(lines.map((it) => it.replace(/^!/, ""))),
    );
    return (relative) => {
      for (const [at, pattern] of this.patterns.entries()) {
        if (this.#idle.has(pattern) && each[at]?.ignores(relative)) this.#idle.delete(pattern);
      }
      return all.ignores(relative);
    };
  }

  passOver(folder: string, relative: string, test: Test): void {
    this.#unopened.push({ folder, relative, test });
  }

  /** A misspelled pattern would let through what it was meant to keep out. */
  async checkAllMatched(): Promise<void> {
    for (const { folder, relative, test } of this.#unopened) {
      if (this.#idle.size === 0) return;
      for (const name of await readdir(folder, { recursive: true }).catch(() => [])) {
        const inner = `${relative}/${name.replaceAll(path.sep, "/")}`;
        for (const it of [inner, `${inner}/`]) test(it);
      }
    }
    for (const pattern of this.#idle) {
      throw invalid(
        `--exclude "${pattern}" matches nothing. Write it as in a .gitignore, such as "drafts/" or "*.txt", or leave it out.`,
      );
    }
  }
}

/** People also write the path that their shell completes, or begin with the folder's own name. */
export function spellings(pattern: string, folder: string): string[] {
  const [, not = "", body = "", slash = ""] = /^(!?)(.*?)(\/?)$/s.exec(pattern) ?? [];
  if (!body.includes("/")) return [pattern];
  const root = path.resolve(folder);
  const starts = [process.cwd(), path.dirname(root), ...(body.startsWith("./") ? [root] : [])];
  const ways = starts.map((start) => path.relative(root, path.resolve(start, body)));
  const inside = ways.filter((way) => way && isInside(way));
  const anchored = inside.map((way) => `${not}/${way.replaceAll(path.sep, "/")}${slash}`);
  return [...new Set([pattern, ...anchored])];
}

/** Whether a path from `path.relative` stays within its start. */
export function isInside(way: string): boolean {
  return way.split(path.sep)[0] !== ".." && !path.isAbsolute(way);
}
