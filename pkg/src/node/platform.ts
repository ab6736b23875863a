import { createHash } from "node:crypto";
import { mkdir, readFile, rm } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import type { DownloadCache, Platform } from "../engine/platform";
import { TIERS } from "../protocol";
import { cacheFolder, compile, exists, fetchAnywhere, writeAtomically } from "./files";
import { openFolder } from "./folder";
import { readLocalShard } from "./shards";

const fileOf = (key: string) =>
  cacheFolder("downloads", createHash("sha256").update(key).digest("hex"));

const downloads: DownloadCache = {
  has: (keys) => Promise.all(keys.map((key) => exists(fileOf(key)))),
  get: (key) => readFile(fileOf(key)).catch(() => undefined),
  put: (key, bytes) =>
    mkdir(cacheFolder("downloads"), { recursive: true })
      .then(() => writeAtomically(fileOf(key), bytes))
      .catch(() => undefined),
  delete: (key) => rm(fileOf(key)).catch(() => undefined),
  exclusive: (_, work) => work(),
};

export const platform: Platform = {
  fetch: fetchAnywhere,
  compile,
  async locate(model, part, call) {
    if (!TIERS.includes(model)) return model;
    const { packed } = await import("./pack/cache");
    return (
      pathToFileURL(await packed(part === "embedder" || part === "reranker" ? part : model, call))
        .href + "/"
    );
  },
  downloads,
  readLocalShard,
  openStore: openFolder,
  nextTurn: () => setImmediate(),
  cores: availableParallelism(),
  spawnHelper(job) {
    const helper = new Worker(new URL("./helper.js", import.meta.url), { execArgv: [] });
    helper.on("error", () => undefined).postMessage(job);
    helper.unref();
  },
};
