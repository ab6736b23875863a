import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Surroundings } from "../host";
import { hasWebScheme } from "../url";
import { compile, namesAlong } from "./files";

export const surroundings: Surroundings = {
  runtime: "Deno" in globalThis ? "deno" : "node",
  resolve(location) {
    const isUrl = location instanceof URL || hasWebScheme(location) || /^file:\/\//i.test(location);
    return isUrl ? String(location) : pathToFileURL(location).href;
  },
  locateTier: (tier) => tier,
  nameLibrary: (name) => path.resolve(name),
  persist: () => undefined,
  compileCedar: () => compile("browser/cedar_wasm_bg"),
  foldersOf: (url) => namesAlong(fileURLToPath(url)).slice(0, -1),
  openAuditFile: async (file) => (await import("./audit-file")).openAuditFile(file),
  openPostgres: async (url, password) => (await import("./postgres/source")).open(url, password),
};
