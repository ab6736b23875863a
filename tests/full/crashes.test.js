// A real process changes a real folder, and is killed at each of its steps on the disk in turn.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cp, rm } from "node:fs/promises";
import { test } from "node:test";
import { build } from "esbuild";
import fc from "fast-check";
import { contentsOf, openLibrary } from "../support/changes.js";
import { inRepository, scratchFolder } from "../support/paths.js";

const CASES = 500;

const id = fc.nat(11).map((n) => `d${n}`);
const change = fc.oneof(
  { arbitrary: fc.record({ add: id, rows: fc.integer({ min: 1, max: 3 }) }), weight: 7 },
  { arbitrary: fc.record({ remove: id }), weight: 2 },
  { arbitrary: fc.constant({ purge: true }), weight: 1 },
);

test("killed at any write, a library reopens as it was or as it should be", async (t) => {
  const scratch = await scratchFolder(t);
  const [kept, tried, program] = ["kept", "tried", "change.mjs"].map(
    (name) => `${scratch}/${name}`,
  );
  await build({
    ...{ entryPoints: [inRepository("tests/support/dying.js")], outfile: program },
    ...{ bundle: true, platform: "node", format: "esm" },
    banner: { js: "const require = process.getBuiltinModule('module').createRequire('/');" },
  });
  const wasm = inRepository("pkg/wasm/selfrag_bg.wasm");
  const run = (folder, change, fatalStep) =>
    spawnSync(process.execPath, [program, wasm, folder, JSON.stringify(change), fatalStep]);

  let [before, kills, merges] = [{}, 0, 0];
  await openLibrary(wasm, kept);
  for (const [step, drawn] of fc
    .sample(change, { seed: 3, numRuns: 200, unbiased: true })
    .entries()) {
    if (kills >= CASES) break;
    const texts = Array.from({ length: drawn.rows ?? 0 }, (_, row) => `step ${step} row ${row}`);
    const after = { ...before, ...(drawn.add && { [drawn.add]: texts }) };
    delete after[drawn.remove];
    for (let fatalStep = 1; ; fatalStep++) {
      await rm(tried, { recursive: true, force: true });
      await cp(kept, tried, { recursive: true });
      const { signal, status, stderr } = run(tried, { ...drawn, texts }, fatalStep);
      assert.ok(signal === "SIGKILL" || status === 0, String(stderr));
      const library = await openLibrary(wasm, tried);
      const found = JSON.stringify(await contentsOf(library));
      const allowed = (signal ? [before, after] : [after]).map((it) =>
        JSON.stringify(Object.entries(it).sort()),
      );
      assert.ok(allowed.includes(found), `change ${step}, killed at ${fatalStep}: ${found}`);
      if (!signal) {
        merges += fatalStep > 18;
        break;
      }
      await library.purge();
      assert.equal(JSON.stringify(await contentsOf(library)), found);
      kills++;
    }
    await rm(kept, { recursive: true });
    await cp(tried, kept, { recursive: true });
    before = after;
  }
  t.diagnostic(`${kills} kills, ${merges} merges`);
  assert.ok(kills >= CASES && merges > 0);
});
