/** Which of a folder's files are documents. The rules are those of the command line. */
import { HEAD_BYTES, isHidden, isPrivate, privacyOfText } from "../../pkg/src/importers/private";
import type { Addition } from "../storage/schema";
import { warn } from "../ui/notices";
import { count, messageOf, someOf } from "../words";

export { isHidden };

export interface FolderFile {
  /** It starts with the folder's own name, which may be anything. */
  path: string;
  open(): Promise<File>;
}

export function isPrivatePath(path: string): boolean {
  return isPrivate(path.slice(path.indexOf("/") + 1));
}

export async function hasPrivateText(file: Blob): Promise<boolean> {
  const bytes = new Uint8Array(await file.slice(0, HEAD_BYTES).arrayBuffer());
  return privacyOfText({ bytes }) !== undefined;
}

/** Each is named by its path, since files in different folders may share a name. */
export async function documentsAmong(files: FolderFile[]): Promise<Addition[]> {
  const [additions, leftOut]: [Addition[], string[]] = [[], []];
  for (const { path, open } of files) {
    if (path.split("/").slice(1).some(isHidden)) continue;
    try {
      const content = !isPrivatePath(path) && (await open());
      if (content && !(await hasPrivateText(content))) additions.push({ name: path, content });
      else leftOut.push(path);
    } catch (error) {
      warn(`${path}: ${messageOf(error)}`);
    }
  }
  sayLeftOut(leftOut);
  return additions;
}

export function sayLeftOut(paths: string[]): void {
  if (paths.length === 0) return;
  warn(
    `Left out ${count(paths.length, "file")} that may be a secret, a draft, code or data: ` +
      `${someOf(paths, 10)}. To have one read, add it by itself.`,
  );
}
