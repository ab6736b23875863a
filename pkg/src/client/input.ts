/** Turns what a caller may pass into what can be sent to the worker. */
import { host } from "#host";
import { folderLabels, foldersIn } from "../engine/library/folders";
import type { Input } from "../engine/library/input";
import type { ArchivePlace, LibraryPlace } from "../engine/library/open";
import { invalid, messageOf, SelfRagError } from "../error";
import { checkFileSize } from "../importers/limits";
import { PICKED_FOLDER, TIERS } from "../protocol";
import type { AddOptions, DocumentInput } from "../types";
import { hasWebScheme } from "../url";

export function toModel(model: string | URL | Iterable<File> = "base") {
  if (typeof model === "string" || model instanceof URL) return { model: locateModel(model) };
  const files = Symbol.iterator in Object(model) ? [...model] : [];
  const manifests = files.filter((file) => file?.name === "manifest.json");
  if (manifests.length !== 1 || !files.every((file) => file instanceof Blob)) {
    throw invalid(
      "A model is a tier, a path, a URL, or all the files of one packed folder, with its manifest.json.",
    );
  }
  return { model: PICKED_FOLDER, picked: new Map(files.map((file) => [file.name, file])) };
}

export function locateModel(model: string | URL): string {
  if (typeof model === "string" && TIERS.includes(model)) return host.locateTier(model);
  return host.resolve(model).replace(/\/?(manifest\.json)?$/, "/");
}

export async function locateLibrary(library?: string | URL | Blob): Promise<LibraryPlace> {
  if (library === undefined) return {};
  const isFile = library instanceof Blob || library instanceof URL;
  if (isFile || hasWebScheme(library) || /\.selfrag$/i.test(library)) return locateArchive(library);
  if (typeof library !== "string" || !library.trim()) {
    throw invalid("The library's name is empty. Give a name, or leave the option out.");
  }
  return { name: host.nameLibrary(library) };
}

export async function locateArchive(file: string | URL | Blob): Promise<ArchivePlace> {
  if (file instanceof Blob) return { archive: await bytesOf(file, "the library") };
  if (typeof file === "string" || file instanceof URL) return { url: host.resolve(file) };
  throw invalid("A .selfrag file is a File, a Blob, a URL or a path.");
}

export async function toInput(document: DocumentInput, id?: string): Promise<Input> {
  if (typeof document === "string" || document instanceof URL) {
    return { url: host.resolve(document) };
  }
  if (document instanceof Blob) {
    const { webkitRelativePath, name: own } = document as Partial<File>;
    const name = webkitRelativePath || own || id;
    checkFileSize(name ?? "the Blob", document.size);
    const bytes = await bytesOf(document, name ?? "the Blob");
    // Browsers guess a File's type from its name, which the importers read for themselves.
    return {
      name,
      bytes,
      mediaType: own ? undefined : document.type,
      isAlone: name === own && !own?.includes("/"),
    };
  }
  if (typeof document?.name !== "string" || typeof document.text !== "string") {
    throw invalid("A document is a File, a Blob, a URL or { name, text }.");
  }
  checkFileSize(document.name, document.text.length);
  // The mark says that this is UTF-8, whatever charset a page in it declares.
  const bytes = new TextEncoder().encode(document.text.replace(/^\uFEFF?/, "\uFEFF"));
  const isText = /\.(pdf|epub|docx|xlsx|pptx|od[tsp]|zip)$/i.test(document.name);
  return { name: document.name, bytes, format: isText ? "text" : undefined };
}

/** A caller who gives the domain has said whose it is, wherever it lies. */
export function toLabels(input: Input, { id, domain, folders }: AddOptions): Promise<string[]> {
  if (folders !== undefined || domain !== undefined) return folderLabels(folders ?? []);
  const name = "url" in input ? input.url : (input.name ?? "");
  const own = (name.startsWith("file:") && host.foldersOf?.(name)) || foldersIn(name);
  return folderLabels([...own, ...(typeof id === "string" ? foldersIn(id) : [])]);
}

async function bytesOf(blob: Blob, name: string): Promise<Uint8Array<ArrayBuffer>> {
  try {
    return new Uint8Array(await blob.arrayBuffer());
  } catch (cause) {
    throw new SelfRagError("unreadable_file", `Cannot read ${name}: ${messageOf(cause)}`, {
      cause,
    });
  }
}
