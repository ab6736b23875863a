/** The file that each document was read from. */
import type { DocumentInfo } from "selfrag";
import { database, writeFor } from "../storage/records";

type Version = Pick<DocumentInfo, "id" | "version">;

export function keepOriginal(library: string, document: string, file?: Blob): Promise<void> {
  return writeFor(library, ["originals"], (writing) => {
    const originals = writing.objectStore("originals");
    return file ? originals.put(file, [library, document]) : originals.delete([library, document]);
  });
}

/** Only that version's file: a page may have closed between storing a text and its original. */
export async function findOriginal(library: string, { id, version }: Version) {
  const file = await (await database).get("originals", [library, id]);
  return file && (await versionOf(file)) === version ? file : undefined;
}

export async function versionOf(file: Blob): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await file.arrayBuffer()));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export async function isPdf(file: Blob): Promise<boolean> {
  return (await file.slice(0, 5).text()) === "%PDF-";
}
