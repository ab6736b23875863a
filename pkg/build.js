// Bundles the package twice: for browsers, and for Node and Deno. pkg/wasm must be built first.
import { chmod, copyFile, readdir, rm } from "node:fs/promises";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const here = path.dirname(fileURLToPath(import.meta.url));

// Chunks lie beside their entries, since each finds the worker and the wasm by its own URL.
async function bundle(platform, folder, entryPoints, modules, options) {
  const outdir = path.join(here, folder);
  await build({
    absWorkingDir: here,
    entryPoints: {
      ...entryPoints,
      worker: `src/${platform}/worker.ts`,
      helper: `src/${platform}/helper.ts`,
    },
    outdir,
    platform,
    bundle: true,
    splitting: true,
    format: "esm",
    target: "es2023",
    legalComments: "eof",
    plugins: [
      {
        name: "host",
        setup: ({ onResolve }) =>
          onResolve({ filter: /^#host$/ }, () => ({
            path: path.join(here, "src", platform, "host.ts"),
          })),
      },
    ],
    ...options,
  });
  for (const name of modules) {
    await copyFile(path.join(here, "wasm", `${name}_bg.wasm`), path.join(outdir, `${name}.wasm`));
  }
  for (const file of await readdir(path.join(here, "wasm"))) {
    if (file.startsWith("kernels-"))
      await copyFile(path.join(here, "wasm", file), path.join(outdir, file));
  }
}

await rm(path.join(here, "dist"), { recursive: true, force: true });
await bundle("browser", "dist/browser", { index: "src/index.ts" }, ["selfrag"], {
  minify: true,
});
await bundle(
  "node",
  "dist",
  { node: "src/index.ts", cli: "src/cli/main.ts" },
  ["selfrag", "tools"],
  {
    // Some dependencies are CommonJS.
    banner: {
      js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
    },
  },
);
await chmod(path.join(here, "dist/cli.js"), 0o755);
await import("../tools/build-app.js");
