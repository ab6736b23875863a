import { createHash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

/**
 * Writes the app's service worker into `folder`, with the hash of each file there but site.json.
 * It fetches them all at once, except those for which `isOnDemand`.
 */
export async function buildServiceWorker(folder, isOnDemand = () => false) {
  const files = [];
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    const file = path.join(entry.parentPath, entry.name);
    const url = path.relative(folder, file).replaceAll(path.sep, "/");
    if (!entry.isFile() || ["site.json", "service-worker.js"].includes(url)) continue;
    const content = await readFile(file);
    const hash = createHash("sha256").update(content).digest();
    const integrity = `sha256-${hash.toString("base64")}`;
    files.push({ url, integrity, revision: hash.toString("hex", 0, 8), bytes: content.length });
  }
  files.sort((a, b) => (a.url < b.url ? -1 : 1));
  await build({
    entryPoints: [fileURLToPath(new URL("../www/offline/service-worker.ts", import.meta.url))],
    bundle: true,
    minify: true,
    legalComments: "eof",
    outdir: folder,
    define: {
      FILES: JSON.stringify(files.filter(({ url }) => !isOnDemand(url))),
      ON_DEMAND: JSON.stringify(files.filter(({ url }) => isOnDemand(url))),
      "process.env.NODE_ENV": '"production"',
    },
  });
}
