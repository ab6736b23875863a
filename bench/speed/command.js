/** The command line, as its users run it. */
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { promisify } from "node:util";
import { BASE, inRepository } from "../../tests/support/paths.js";

/** Runs it to its end with `base`. Gives its output, and the time until that began. */
export async function selfrag(...words) {
  const command = [inRepository("pkg/dist/cli.js"), ...words, "--model", BASE];
  const start = performance.now();
  const running = promisify(execFile)(process.execPath, command, { maxBuffer: Infinity });
  const printed = once(running.child.stdout, "data").then(() => performance.now());
  const { stdout } = await running;
  const end = await Promise.race([printed, performance.now()]);
  return { stdout, seconds: (end - start) / 1000 };
}

export async function inScratchFolder(work) {
  const folder = mkdtempSync(`${tmpdir()}/selfrag-bench-`);
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
