import { existsSync } from "node:fs";
import path from "node:path";
import puppeteer from "puppeteer-core";

/** $FIREFOX, or the one on the PATH. Playwright drives only its own build, and Puppeteer any. */
export function launchFirefox() {
  const folders = process.env.PATH.split(path.delimiter);
  const names = ["firefox-esr", "firefox"];
  const candidates = names.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  const executablePath = process.env.FIREFOX ?? candidates.find((file) => existsSync(file));
  return puppeteer.launch({ browser: "firefox", executablePath, timeout: 120_000 });
}
