import { randomUUID } from "node:crypto";
import { existsSync, realpathSync, type Stats } from "node:fs";
import { type FileHandle, open, readFile, rename, rm, stat } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import path from "node:path";
import { Readable } from "node:stream";
import { Refusal } from "../engine/http";
import { messageOf } from "../error";

export const PARTIAL = /\.[\da-f-]{36}\.partial$/;

export function cacheFolder(...parts: string[]): string {
  const root = process.env.XDG_CACHE_HOME || path.join(homedir(), ".cache");
  return path.join(root, "selfrag", ...parts);
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException).code ?? "");
}

export function exists(file: string): Promise<boolean> {
  return stat(file).then(Boolean, () => false);
}

export function partialName(file: string): string {
  return `${file}.${randomUUID()}.partial`;
}

/** The names in a real path, less those of the home or temporary folder, which say nothing of it. */
export function namesAlong(location: string): string[] {
  const namesOf = (it: string) => (existsSync(it) ? realpathSync(it) : it).split(path.sep);
  const names = namesOf(location);
  const commons = [homedir(), tmpdir()].map(namesOf);
  const common = commons.find((start) => start.every((name, at) => name === names[at]));
  return names.slice(common?.length ?? 1).filter(Boolean);
}

/**
 * After a crash the file holds its old bytes or these. No more people can read it than could
 * before; `mode` is for a new one.
 */
export async function writeAtomically(
  file: string,
  bytes: Uint8Array | string,
  mode = 0o666,
): Promise<void> {
  const [partial, old] = [partialName(file), await stat(file).catch(() => undefined)];
  const handle = await open(partial, "wx", old ? 0o600 : mode);
  try {
    if (old) await copyPermissions(old, handle);
    await handle.writeFile(bytes);
    await handle.sync();
    await handle.close();
    await rename(partial, file);
  } catch (error) {
    await handle.close();
    await rm(partial, { force: true });
    throw error;
  }
}

/** Only root may give a file away, and some disks have no owners or modes at all. */
async function copyPermissions({ uid, gid, mode }: Stats, to: FileHandle): Promise<void> {
  await to
    .chown(uid, gid)
    .catch(() => to.chown(-1, gid))
    .catch(() => undefined);
  const hasGroup = (await to.stat()).gid === gid;
  await to.chmod(mode & (hasGroup ? 0o777 : 0o707)).catch(() => undefined);
}

export async function compile(name: string): Promise<WebAssembly.Module> {
  return WebAssembly.compile(await readFile(new URL(`${name}.wasm`, import.meta.url)));
}

export async function fetchAnywhere(url: string, init?: RequestInit): Promise<Response> {
  if (!url.startsWith("file:")) return fetch(url, init);
  try {
    const info = await stat(new URL(url));
    if (info.isDirectory()) throw new Error("it is a folder");
    const stream = (await open(new URL(url))).createReadStream({ highWaterMark: 1 << 20 });
    const headers = { "content-length": String(info.size) };
    return new Response(Readable.toWeb(stream) as ReadableStream, { headers });
  } catch (cause) {
    throw new Refusal(hasCode(cause, "ENOENT") ? "there is no such file" : messageOf(cause));
  }
}
