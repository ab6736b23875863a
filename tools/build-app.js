// Builds the app into pkg/dist/app, from www/ and the package's browser bundle.
import { cp, rm } from "node:fs/promises";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { findOnDemand } from "./on-demand.js";
import { buildServiceWorker } from "./service-worker.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const out = path.join(root, "pkg/dist/app");
const copy = (from, to) => cp(path.join(root, from), path.join(out, to), { recursive: true });

/** `outputs` are those of the metafile of the package's browser bundle. */
export async function buildApp(outputs) {
  await rm(out, { recursive: true, force: true });
  await copy("www/static", ".");
  await copy("pkg/dist/browser", "selfrag");
  // The app has no policy.
  await rm(path.join(out, "selfrag/cedar_wasm_bg.wasm"));
  await copy("www/speed", "speed");
  await build({
    absWorkingDir: path.join(root, "www"),
    entryPoints: [
      { in: "main.tsx", out: "app" },
      { in: "source/pdf-drawing.ts", out: "pdf-drawing" },
      { in: "styles/app.css", out: "app" },
    ],
    outdir: out,
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    target: "es2023",
    legalComments: "eof",
    loader: { ".md": "text" },
    plugins: [
      {
        name: "package",
        setup: ({ onResolve }) =>
          onResolve({ filter: /^selfrag$/ }, () => ({
            path: "./selfrag/index.js",
            external: true,
          })),
      },
    ],
  });
  await buildServiceWorker(out, findOnDemand(outputs));
}
