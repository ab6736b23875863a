import { fileURLToPath } from "node:url";
import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";
import { oneWayImports } from "./tools/one-way-imports.js";

const under = (folder, layers) => layers.map((it) => it.split(" ").map((name) => folder + name));

const imports = oneWayImports({
  root: fileURLToPath(new URL(".", import.meta.url)),
  // Lowest first. Those on one line do not import each other.
  layers: [
    ...under("pkg/src/", [
      "generated.ts error.ts queue.ts url.ts",
      "types.ts",
      "lookup.ts presentation importers",
      "protocol.ts presentation.ts",
      "engine",
      "connection.ts",
      "access",
      "host.ts client",
      "browser node service index.ts",
      "element mcp",
      "server",
      "edge cli",
    ]),
    ...under("www/", [
      "words.ts until.ts view.ts",
      "ui",
      "storage offline",
      "site.ts",
      "model",
      "library",
      "adding source",
      "transfer documents",
      "ask",
      "check manage",
      "updates.ts",
      "status upkeep.ts",
      "shell.tsx",
      "main.tsx",
    ]),
  ],
  ports: {
    "#host": ["browser", "node", "edge"].map((it) => `pkg/src/${it}/host.ts`),
    "#assets": ["browser", "node", "edge"].map((it) => `pkg/src/${it}/assets.ts`),
    "#edge": ["node", "workerd"].map((it) => `pkg/src/edge/${it}.ts`),
  },
});

const onlyFullPacksBase = {
  group: ["**/paths.js"],
  importNames: ["BASE"],
  message: "Only `test --full` packs base, so this test belongs in tests/full.",
};

export default typescript.config(
  { ignores: ["target", "fuzz/target", "site", "pkg/dist", "pkg/wasm", "bench/out", "train"] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  {
    files: ["{pkg/src,www}/**/*.{ts,tsx}"],
    plugins: { selfrag: { rules: { "one-way-imports": imports } } },
    rules: { "selfrag/one-way-imports": "error" },
  },
  {
    files: ["tests/**"],
    ignores: ["tests/full/**"],
    rules: {
      "no-restricted-imports": ["error", { patterns: [onlyFullPacksBase] }],
    },
  },
);
