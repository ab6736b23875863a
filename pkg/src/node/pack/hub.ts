import { createHash } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { rename, rm, stat } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { Refusal, resuming } from "../../engine/http";
import { messageOf, SelfRagError } from "../../error";
import type { Call } from "../../protocol";
import { exists, hasCode } from "../files";
import { connectToHub, type Hub } from "./hub-client";
import type { Source } from "./recipe";

/** Brings the files that `folder` lacks from the hub, resuming any that were begun. */
export async function fetchSource(source: Source, folder: string, call: Call): Promise<void> {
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
      const hub = await connectToHub();
      const url = `${hub.endpoint}/${source.repository}/resolve/${source.revision}/${name}`;
      const part = `${file}.part`;
      try {
        await download(hub, url, part, bytes, call.signal, report);
      } catch (cause) {
        const message = `Cannot download ${url}: ${messageOf(rootOf(cause))}. ${remedyFor(cause, folder)}`;
        throw new SelfRagError("model_unavailable", message, { cause });
      } finally {
        await hub.close?.();
      }
      await check(part, sha256, `${url} does not match its pinned hash. Try again.`).catch(
        (error: unknown) => rm(part).then(() => Promise.reject(error)),
      );
      await rename(part, file);
    }
    before += bytes;
  }
}

async function download(
  hub: Hub,
  url: string,
  file: string,
  length: number,
  signal: AbortSignal,
  report: (bytes: number) => void,
): Promise<void> {
  let held = (await stat(file).catch(() => undefined))?.size ?? 0;
  report(held);
  const init = { headers: hub.headers, signal };
  const chunks = resuming(hub, url, { start: held, end: length }, init, hub.patience);
  const out = createWriteStream(file, { flags: "a" });
  await pipeline(async function* () {
    for await (const chunk of chunks) {
      report((held += chunk.length));
      yield chunk;
    }
  }, out);
}

/** `fetch` wraps what went wrong, and what a proxy said twice. */
function rootOf(error: unknown): unknown {
  const { cause } = Object(error) as Error;
  return cause instanceof Error && cause.message ? rootOf(cause) : error;
}

function remedyFor(cause: unknown, folder: string): string {
  if (hasCode(cause, "ENOSPC", "EDQUOT")) return `Make room in ${folder}, and run again to resume.`;
  if (!(cause instanceof Refusal)) return "Run again to resume. A proxy goes in HTTPS_PROXY.";
  if (cause.status === 401 || cause.status === 403) {
    return process.env.HF_TOKEN ? "Check HF_TOKEN." : "If that hub needs a token, set HF_TOKEN.";
  }
  return "Check HF_ENDPOINT, or take the files from a folder with --sources.";
}

async function check(file: string, sha256: string, complaint: string): Promise<void> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(file, { highWaterMark: 1 << 22 })) hash.update(chunk);
  if (hash.digest("hex") !== sha256) throw new SelfRagError("model_corrupt", complaint);
}
