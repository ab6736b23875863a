import { test } from "node:test";
import { checkInstalled, run } from "../support/installed.js";
import { inRepository, scratchFolder } from "../support/paths.js";

test("installed from what npm pack writes", async (t) => {
  const folder = await scratchFolder(t);
  // The package is built already, and other tests are using that build.
  const options = ["--ignore-scripts", "--silent", "--pack-destination", folder];
  const name = await run(inRepository(), "npm", ["pack", ...options]);
  await checkInstalled(t, `${folder}/${name.trim()}`);
});
