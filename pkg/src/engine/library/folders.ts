/**
 * A document carries the names of the folders that held it, so that a policy which forbids
 * "payroll" hides it wherever the indexing began. They are hashed, since a library may be shared.
 */
import { invalid } from "../../error";
import { sha256 } from "../http";

export async function folderLabels(names: string[]): Promise<string[]> {
  if (!Array.isArray(names) || names.some((name) => typeof name !== "string")) {
    throw invalid("folders is not a list of names.");
  }
  const folded = new Set(names.map((name) => name.normalize().toLowerCase()));
  const hashes = await Promise.all([...folded].map((name) => sha256(name)));
  return hashes.map((hash) => `folder ${hash.slice(0, 16)}`).sort();
}

/** Those of a path, or of a URL's path. */
export function foldersIn(name: string): string[] {
  const isUrl = /^[a-z]+:\/\//i.test(name) && URL.canParse(name);
  const folders = (isUrl ? new URL(name).pathname : name).split(/[/\\]/).slice(0, -1);
  // A query string's decoder takes a stray % as it stands.
  const decode = (it: string) =>
    new URLSearchParams(`=${it.replace(/[+&]/g, encodeURIComponent)}`).get("") ?? it;
  return folders.filter(Boolean).map((it) => (isUrl ? decode(it) : it));
}
