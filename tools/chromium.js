import { existsSync } from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";

const QUIET = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-quic",
  "--disable-sync",
  "--no-first-run",
];

/** $CHROMIUM, or the one on the PATH, or else Playwright's own. */
export function launchOptions({ webgpu = false } = {}) {
  const folders = process.env.PATH.split(path.delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const candidates = names.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? candidates.find((file) => existsSync(file));
  // Without a GPU this flag gives a software adapter, and without the flag there is none.
  return { executablePath, args: [...QUIET, ...(webgpu ? ["--enable-unsafe-webgpu"] : [])] };
}

export function launch(options) {
  return chromium.launch(launchOptions(options));
}
