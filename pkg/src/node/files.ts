import { randomUUID } from "node:crypto";
import { open, readFile, rename, rm, stat } from "node:fs/promises";
import { homedir } from "node:os";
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

/** After a crash the file holds its old bytes or these. */
export async function writeAtomically(file: string, bytes: Uint8Array | string): Promise<void> {
  const partial = partialName(file);
  const handle = await open(partial, "wx");
  try {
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
