/** What the package must do once it is installed in a project of its own. */
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cp, mkdir, rm, writeFile } from "node:fs/promises";
import { promisify } from "node:util";
import { build, createServer } from "vite";
import webpack from "webpack";
import { serveFolders } from "../../tools/static.js";
import { pictureOfClause, scanOf } from "../importers/support/scan.js";
import { launch } from "./browser.js";
import { askFirst, openPage } from "./element.js";
import { overProgram } from "./mcp.js";
import { DOCUMENTS, NOTICE } from "./node.js";
import { inRepository, scratchFolder, SMALL } from "./paths.js";

const tool = (name) => inRepository("node_modules/.bin", name);

export async function run(cwd, command, args, env) {
  const options = { cwd, env: { ...process.env, DENO_NO_UPDATE_CHECK: "1", ...env } };
  const ran = promisify(execFile)(command, args, { ...options, maxBuffer: 1 << 26 });
  const { stdout } = await ran.catch((error) => assert.fail(`${error.message}\n${error.stdout}`));
  return stdout;
}

const script = (entry) => `
  import { SelfRag } from "${entry}";
  const rag = await SelfRag.open({ model: ${JSON.stringify(SMALL)} });
  await rag.add("documents/home/lease.md");
  console.log((await rag.ask("${NOTICE}").answer).text);
  await rag.close();`;

const FILES = {
  "package.json": '{ "private": true, "type": "module" }',
  "ask.js": `import "selfrag/element"; ${script("selfrag")}`,
  "edge.js": script("selfrag/edge"),
  "scan.js": `
    import { SelfRag } from "selfrag";
    const rag = await SelfRag.open({ model: ${JSON.stringify(SMALL)}, preload: false });
    await rag.add("public/scan.pdf");
    console.log((await rag.search("excess")).passages[0].text);
    await rag.close();`,
  "typed.ts": `
    import { type Answer, SelfRag } from "selfrag";
    import { SelfRagError } from "selfrag/edge";
    import "selfrag/element";
    export const answer: Answer = await (await SelfRag.open()).ask("Why?").answer;
    // @ts-expect-error: no such code
    new SelfRagError("oops", "");
    // @ts-expect-error: no such label
    document.querySelector("selfrag-ask")!.labels = { oops: "" };
    document.addEventListener("selfrag-answer", (event) => event.detail.answer.text);`,
  "index.html": `<!doctype html><link rel="icon" href="data:,">
    <script type="module" src="page.js"></script><output></output>
    <selfrag-ask library="ask/library.selfrag" model="ask/model"></selfrag-ask>`,
  "page.js": `
    import { SelfRag } from "selfrag";
    import "selfrag/element";
    const rag = await SelfRag.open({ model: "ask/model", preload: false });
    await rag.add({ name: "shed.md", text: "The spare key is in the shed." });
    await rag.add(new URL("scan.pdf", location.href));
    const { passages } = await rag.search("key");
    document.querySelector("output").textContent = passages.map(({ text }) => text).join(" ");`,
};

/** Installs `spec` outside the checkout, and asks it a question in each way. */
export async function checkInstalled(t, spec, env) {
  const root = await scratchFolder(t);
  for (const [name, text] of Object.entries(FILES)) await writeFile(`${root}/${name}`, text);
  await cp(DOCUMENTS, `${root}/documents`, { recursive: true });
  await run(root, "npm", ["install", "--no-audit", "--no-fund", spec], env);
  await mkdir(`${root}/public`);
  await writeFile(`${root}/public/scan.pdf`, await scanOf([await pictureOfClause()]));
  const selfrag = (...args) =>
    run(root, "npx", ["--no", "--", "selfrag", ...args, "--model", SMALL]);

  await t.test("its command line answers", async () => {
    assert.match(await selfrag("ask", NOTICE, "--docs", "documents"), /30 days/);
  });

  await t.test("selfrag mcp answers the protocol's own client", async (t) => {
    const args = ["--no", "--", "selfrag", "mcp", "--docs", "documents", "--model", SMALL];
    const { call } = await overProgram(t, { command: "npx", args, cwd: root });
    assert.match((await call("ask", { question: NOTICE })).content[0].text, /30 days/);
  });

  await t.test("it reads a scan in Node and in Deno", async () => {
    assert.match(await run(root, process.execPath, ["scan.js"]), /250 pounds/);
    assert.match(
      await run(root, tool("deno"), ["run", "-A", "--no-lock", "scan.js"]),
      /250 pounds/,
    );
  });

  for (const file of ["ask.js", "edge.js"]) {
    await t.test(`${file} answers in Node and in Deno`, async () => {
      assert.match(await run(root, process.execPath, [file]), /30 days/);
      assert.match(await run(root, tool("deno"), ["run", "-A", "--no-lock", file]), /30 days/);
    });
  }

  await t.test("its types hold under Node's resolution", async () => {
    const options = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"];
    assert.equal(await run(root, tool("tsc"), [...options, "typed.ts"]), "");
  });

  await selfrag("bundle", "element", "--docs", "documents", "--out", "public/ask");
  const browser = await launch();
  t.after(() => browser.close());
  async function assertAnswers(url) {
    const { page, errors } = await openPage(browser);
    await page.goto(url);
    await page
      .locator("output")
      .getByText(/in the shed.*250 pounds/)
      .waitFor();
    assert.match(await askFirst(page, NOTICE), /30 days/);
    assert.deepEqual(errors, []);
    await page.close();
  }
  const vite = { root, configFile: false, logLevel: "error" };

  await t.test("it answers in a Vite build", async (t) => {
    await build({ ...vite, base: "/sub/" });
    const site = await serveFolders({ "/sub/": `${root}/dist` });
    t.after(site.close);
    await assertAnswers(`${site.url}sub/`);
  });

  await t.test("it answers in a webpack build", async (t) => {
    const output = { path: `${root}/public`, filename: "page.js" };
    const stats = await promisify(webpack)({
      mode: "production",
      context: root,
      entry: "./page.js",
      output,
    });
    assert.deepEqual(stats.compilation.errors, []);
    await cp(`${root}/index.html`, `${root}/public/index.html`);
    const site = await serveFolders({ "/sub/": output.path });
    t.after(site.close);
    t.after(() => Promise.all(["page.js", "index.html"].map((it) => rm(`${root}/public/${it}`))));
    await assertAnswers(`${site.url}sub/`);
  });

  await t.test("it answers under Vite's development server", async (t) => {
    const server = await (await createServer(vite)).listen();
    t.after(() => server.close());
    await assertAnswers(server.resolvedUrls.local[0]);
  });
}
