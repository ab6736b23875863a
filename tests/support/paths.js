import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const inRepository = (...parts) =>
  path.join(fileURLToPath(new URL("../..", import.meta.url)), ...parts);

export const inShared = (...parts) => inRepository("../shared/data", ...parts);

/** Options for a test that needs outside data. */
export const needsShared = { skip: !existsSync(inShared()) && "../shared/data is absent" };

export const SMALL = inRepository("site/models/small");
export const BASE = inRepository("site/models/base");

// Every command that a test starts keeps the indexes of --docs out of the user's own cache.
const indexes = mkdtempSync(path.join(tmpdir(), "selfrag-indexes-"));
process.env.SELFRAG_INDEXES = indexes;
process.on("exit", () => rmSync(indexes, { recursive: true, force: true }));

export async function scratchFolder(test) {
  const folder = await mkdtemp(path.join(tmpdir(), "selfrag-"));
  test.after(() => rm(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}
