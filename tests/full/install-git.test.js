import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { checkInstalled } from "../support/installed.js";
import { inRepository } from "../support/paths.js";

test("installed from the last commit's git URL, which builds it", async (t) => {
  // Sharing the checkout's folder spares compiling every dependency again.
  const target = path.resolve(inRepository(), process.env.CARGO_TARGET_DIR ?? "target");
  await checkInstalled(t, `git+${pathToFileURL(inRepository())}`, { CARGO_TARGET_DIR: target });
});
