import { createHash } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { rename, rm, stat } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { checkStatus, chunksOf, withRetries } from "../../engine/http";
import { messageOf, SelfRagError } from "../../error";
import type { Call } from "../../protocol";
import { exists } from "../files";
import type { Source } from "./recipe";

/** Brings the files that `folder` lacks from the hub, resuming any that were begun. */
export async function fetchSource(source: Source, folder: string, call: Call): Promise<void> {
  const hub = process.env.HF_ENDPOINT || "https://huggingface.co";
  const files = Object.entries(source.files);
  const total = files.reduce((sum, [, { bytes }]) => sum + bytes, 0);
  let [before, shown] = [0, -1];
  const report = (bytes: number) => {
    if (before + bytes <= shown) return;
    shown = before + bytes;
    call.notify({ stage: "download", name: source.repository, done: shown, total });
  };
  for (const [name, { bytes, sha256 }] of files) {
    const file = path.join(folder, name);
    if (await exists(file)) {
      await check(
        file,
        sha256,
        `${file} is not the pinned file. Delete it, and it is fetched again.`,
      );
    } else {
      const url = `${hub}/${source.repository}/resolve/${source.revision}/${name}`;
      const part = `${file}.part`;
      const attempt = () => download(url, part, bytes, call.signal, report);
      await withRetries(attempt, call.signal).catch((cause: unknown) => {
        const message = `Cannot download ${url}: ${messageOf(cause)}. Run again to resume.`;
        throw new SelfRagError("model_unavailable", message, { cause });
      });
      await check(part, sha256, `${url} does not match its pinned hash. Try again.`).catch(
        (error: unknown) => rm(part).then(() => Promise.reject(error)),
      );
      await rename(part, file);
    }
    before += bytes;
  }
}

async function download(
  url: string,
  file: string,
  length: number,
  signal: AbortSignal,
  report: (bytes: number) => void,
): Promise<void> {
  let held = (await stat(file).catch(() => undefined))?.size ?? 0;
  report(held);
  if (held >= length) return;
  const headers = held > 0 ? { range: `bytes=${held}-` } : undefined;
  const response = checkStatus(await fetch(url, { headers, signal }));
  // A server that ignores the range sends the whole file.
  if (response.status !== 206) held = 0;
  const out = createWriteStream(file, { flags: held > 0 ? "a" : "w" });
  await pipeline(async function* () {
    for await (const chunk of chunksOf(response)) {
      report((held += chunk.length));
      yield chunk;
    }
  }, out);
}

async function check(file: string, sha256: string, complaint: string): Promise<void> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(file, { highWaterMark: 1 << 22 })) hash.update(chunk);
  if (hash.digest("hex") !== sha256) throw new SelfRagError("model_corrupt", complaint);
}
