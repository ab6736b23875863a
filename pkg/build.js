// Bundles the package for browsers, for Node and Deno, and for the edge. pkg/wasm must be built first.
import { chmod, copyFile, readdir, rm } from "node:fs/promises";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { buildApp } from "../tools/build-app.js";
import { copyPdfAssets, hookedPdfjs, withoutNodeModules } from "../tools/pdf-assets.js";

const here = path.dirname(fileURLToPath(import.meta.url));

const FOR_NODE = {
  platform: "node",
  loader: { ".sql": "text" },
  external: ["pg-native"],
  // Some dependencies are CommonJS.
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  },
};

/** `modules` says which file each `#name` stands for. */
function bundle(modules, options) {
  const setup = ({ onResolve }) =>
    onResolve({ filter: /^#(host|edge|assets)$/ }, ({ path: name }) => ({
      path: path.join(here, "src", modules[name]),
    }));
  return build({
    absWorkingDir: here,
    bundle: true,
    splitting: true,
    format: "esm",
    target: "es2023",
    legalComments: "eof",
    plugins: [{ name: "platform", setup }, hookedPdfjs],
    ...options,
  });
}

const threads = (platform) => ({
  worker: `src/${platform}/worker.ts`,
  helper: `src/${platform}/helper.ts`,
});

// Chunks and modules lie beside their entries, since each finds the others by its own URL.
async function copyWasm(folder, wanted) {
  for (const file of await readdir(path.join(here, "wasm"))) {
    if (!file.endsWith(".wasm") || !wanted(file)) continue;
    await copyFile(path.join(here, "wasm", file), path.join(here, folder, file.replace("_bg", "")));
  }
}

await rm(path.join(here, "dist"), { recursive: true, force: true });

const browser = await bundle(
  { "#host": "browser/host.ts", "#assets": "browser/assets.ts" },
  {
    entryPoints: { index: "src/index.ts", element: "src/element/index.ts", ...threads("browser") },
    outdir: "dist/browser",
    metafile: true,
    minify: true,
  },
);
await copyWasm("dist/browser", (file) => !file.startsWith("tools"));
// Its script names it too, so a bundler looks for it under this name.
const cedar = new URL("cedar_wasm_bg.wasm", import.meta.resolve("@cedar-policy/cedar-wasm/web"));
await copyFile(cedar, path.join(here, "dist/browser/cedar_wasm_bg.wasm"));

await bundle(
  { "#host": "node/host.ts", "#assets": "node/assets.ts" },
  {
    entryPoints: {
      node: "src/index.ts",
      cli: "src/cli/main.ts",
      packer: "src/node/pack/packer.ts",
      ...threads("node"),
    },
    outdir: "dist",
    ...FOR_NODE,
  },
);
await bundle(
  { "#host": "edge/host.ts", "#edge": "edge/node.ts", "#assets": "node/assets.ts" },
  { entryPoints: { edge: "src/edge/index.ts" }, outdir: "dist", minify: true, ...FOR_NODE },
);
await bundle(
  { "#host": "edge/host.ts", "#edge": "edge/workerd.ts", "#assets": "edge/assets.ts" },
  {
    entryPoints: { workerd: "src/edge/index.ts" },
    outdir: "dist",
    splitting: false,
    minify: true,
    external: ["*.wasm"],
  },
);
await copyWasm("dist", () => true);

await bundle(
  {},
  {
    entryPoints: { worker: "src/browser/ocr-worker.ts" },
    outdir: "dist/browser/ocr",
    splitting: false,
    minify: true,
    // webpack would take the test for `__filename` to be true, and then not define it.
    define: { __filename: "undefined", __dirname: '""' },
    plugins: [withoutNodeModules],
  },
);
await bundle(
  {},
  {
    entryPoints: ["src/node/ocr-worker.ts"],
    outdir: "dist",
    splitting: false,
    minify: true,
    define: { __dirname: '"."' },
    ...FOR_NODE,
  },
);
await copyPdfAssets(path.join(here, "dist/browser"));

await chmod(path.join(here, "dist/cli.js"), 0o755);
await buildApp(browser.metafile.outputs);
