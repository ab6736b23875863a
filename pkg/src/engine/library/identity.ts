/** Which document a file is, where the caller gives no id. */
import type { Library } from "../../../wasm/selfrag";
import { IMPORTER_VERSION } from "../../importers/version";
import { sha256 } from "../http";
import type { ReadFile } from "./input";
import { describe, type Listed, type Stored } from "./records";

type Options = Parameters<typeof describe>[1];

export interface Identity {
  document: Stored;
  /** What it would replace. */
  held?: Listed;
}

export async function identify(
  library: Library,
  file: ReadFile,
  options: Options,
): Promise<Identity> {
  if (options.id === undefined && file.path !== undefined) {
    return byPath(await library.namesakes(file.name), file, file.path, options);
  }
  const document = describe(file, options);
  const held: Listed | null = await library.document(document.id);
  const saysMore = [options.id, options.domain, options.metadata].some((it) => it !== undefined);
  if (held || saysMore || !file.isAlone) return { document, held: held ?? undefined };

  // A picked file comes with no folder, so only its bytes show that it came with one before.
  const namesakes: Listed[] = await library.namesakes(file.name);
  const twin = namesakes.find(([{ hash }]) => hash === file.hash);
  return { document: twin ? { ...twin[0], importer: IMPORTER_VERSION } : document, held: twin };
}

/** A path is the document that it was before. Another file of its name takes on its folders. */
async function byPath(namesakes: Listed[], file: ReadFile, path: string, options: Options) {
  const location = (await sha256(path)).slice(0, 16);
  const isOwn = (it: Stored) => {
    if (it.id !== it.source || !path.endsWith(`/${it.source}`)) return false;
    // The first release kept no locations, and took every file of one name for one document.
    return (
      it.hash === file.hash || (!it.location && (it.source !== file.name || it.importer === 1))
    );
  };
  const nearestFirst = namesakes.toSorted(([a], [b]) => b.source.length - a.source.length);
  const held =
    namesakes.find(([it]) => it.location === location) ?? nearestFirst.find(([it]) => isOwn(it));
  const name = held?.[0].source ?? freeName(path, location, namesakes);
  const { domain = held?.[0].domain ?? "default" } = options;
  return { document: { ...describe({ ...file, name }, { ...options, domain }), location }, held };
}

function freeName(path: string, location: string, namesakes: Listed[]): string {
  const taken = new Set(namesakes.map(([{ id }]) => id));
  const parts = path.split("/").filter(Boolean);
  const names = parts.map((_, at) => parts.slice(-at - 1).join("/"));
  return names.find((name) => !taken.has(name)) ?? `${location}/${parts.at(-1)}`;
}
