import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { SelfRag } from "selfrag";
import { inRepository, scratchFolder, SMALL } from "./paths.js";
import { until } from "./server.js";

/** Root opens any file, unless it gives up that power. */
const AS_A_USER =
  process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : [];

export async function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    await mkdir(path.dirname(path.join(folder, name)), { recursive: true });
    await writeFile(path.join(folder, name), content);
  }
}

/** A folder with these files, in which commands run as they would from a user's shell. */
export async function project(t, files) {
  const running = [];
  t.after(() => Promise.all(running.map((it) => it.child.kill("SIGKILL") && it.ended)));
  const folder = await scratchFolder(t);
  await writeFiles(folder, files);
  const cache = `${folder}/.cache`;
  const env = { ...process.env, SELFRAG_MODEL: SMALL, SELFRAG_INDEXES: "", XDG_CACHE_HOME: cache };

  function start(...args) {
    const [command, ...rest] = [...AS_A_USER, process.execPath, inRepository("pkg/dist/cli.js")];
    const child = spawn(command, [...rest, ...args], { cwd: folder, env });
    const run = { child, stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) child[name].on("data", (it) => (run[name] += it));
    run.ended = once(child, "close").then(([status]) => Object.assign(run, { status }));
    run.says = (pattern) =>
      until(() => {
        if (pattern.test(run.stdout + run.stderr)) return true;
        if ("status" in run) throw new Error(`It ended without ${pattern}:\n${run.stderr}`);
      });
    running.push(run);
    return run;
  }

  async function sourcesIn(library) {
    const rag = await SelfRag.open({ model: SMALL, library: at(library), preload: "none" });
    const documents = await rag.documents().finally(() => rag.close());
    return documents.map(({ source }) => source);
  }

  const at = (name) => path.join(folder, name);
  const run = (...args) => start(...args).ended;
  return { at, start, run, sourcesIn, write: (more) => writeFiles(folder, more) };
}
