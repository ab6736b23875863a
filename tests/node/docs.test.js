// The manual's examples, run in a project that holds what they name. `small` stands in for `base`.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { cp, mkdir, symlink, writeFile } from "node:fs/promises";
import path from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { SelfRag } from "selfrag";
import { serveFolders } from "../../tools/static.js";
import { launch } from "../support/browser.js";
import { askFirst, openPage, part, SITE } from "../support/element.js";
import { overProgram } from "../support/mcp.js";
import { cli, DOCUMENTS, NOTICE } from "../support/node.js";
import { inRepository, scratchFolder, SMALL } from "../support/paths.js";
import { startProgram } from "../support/server.js";

const PAGES = [
  "README.md",
  "ARCHITECTURE.md",
  ...readdirSync(inRepository("docs")).map((it) => `docs/${it}`),
]
  .filter((name) => name.endsWith(".md"))
  .map((name) => ({ name, text: readFileSync(inRepository(name), "utf8") }));
const BLOCKS = PAGES.flatMap(({ name, text }) =>
  [...text.matchAll(/^```(\w*)\n([^]*?)^```/gm)].map(([, language, code]) => ({
    name,
    language,
    code,
  })),
);
const blocksOf = (language) => BLOCKS.filter((it) => it.language === language);

const project = await scratchFolder({ after });
for (const folder of ["node_modules/.bin", "models"])
  await mkdir(`${project}/${folder}`, { recursive: true });
await symlink(inRepository(), `${project}/node_modules/selfrag`);
await symlink(inRepository("pkg/dist/cli.js"), `${project}/node_modules/.bin/selfrag`);
await symlink(SMALL, `${project}/models/base`);
await cp(DOCUMENTS, `${project}/handbook`, { recursive: true });
await cp(SITE, `${project}/site`, { recursive: true });
await cli(["index", DOCUMENTS, "--out", `${project}/handbook.selfrag`, "--model", SMALL]);

const env = {
  ...process.env,
  SELFRAG_MODEL: SMALL,
  PATH: `${project}/node_modules/.bin:${process.env.PATH}`,
};
const run = (command, ...args) => promisify(execFile)(command, args, { cwd: project, env });

for (const { name, code } of blocksOf("js")) {
  test(`the program in ${name} prints what its comment says`, async () => {
    await writeFile(`${project}/example.mjs`, code);
    const { stdout } = await run(process.execPath, "example.mjs");
    assert.equal(stdout.trim(), /console\.log.* \/\/ (.*)/.exec(code)[1]);
  });
}

for (const { name, code } of blocksOf("sh")) {
  // Building, training and measuring take a checkout, and far longer.
  const lines = code.split("\n").filter((it) => /^(npx )?selfrag (?!eval|model)|^curl/.test(it));
  if (lines.length === 0) continue;
  test(`the commands in ${name} succeed`, async (t) => {
    let url;
    for (const line of lines.map((it) => it.replace(/^npx | --model small| +#.*/g, ""))) {
      if (line.startsWith("selfrag serve")) {
        ({ url } = await startProgram(
          t,
          "sh",
          ["-c", `cd ${project}; exec ${line} --port 0`],
          env,
        ));
      } else {
        const { stdout, stderr } = await run(
          "sh",
          "-c",
          line.replace("http://localhost:8787", url),
        );
        assert.match(stdout + stderr, line.startsWith("curl") ? /30 days/ : /\w/);
      }
    }
  });
}

test("the tags and the style in the manual make a box that answers", async (t) => {
  const [html, css] = ["html", "css"].map((it) =>
    blocksOf(it)
      .map(({ code }) => code)
      .join(""),
  );
  await writeFile(`${project}/site/box.html`, `<!doctype html><style>${css}</style>${html}`);
  const [site, browser] = await Promise.all([serveFolders({ "/": `${project}/site` }), launch()]);
  t.after(() => browser.close().then(site.close));
  const { page } = await openPage(browser);
  await page.goto(`${site.url}box.html`);
  const box = page.locator("selfrag-ask").last();
  assert.match(await askFirst(box, NOTICE), /30 days/);
  assert.equal(await part(box, "ask").textContent(), "Go");
  assert.equal(await part(box, "quote").evaluate((it) => getComputedStyle(it).fontStyle), "italic");
});

test("the policy and the sources in the manual are accepted", async (t) => {
  const { sources, credentials } = JSON.parse(
    blocksOf("json").find(({ code }) => code.includes('"sources"')).code,
  );
  const common = { model: SMALL, preload: "none", library: `${project}/handbook.selfrag` };
  await (await SelfRag.open({ ...common, sources, credentials })).close();
  const identity = { sub: "ana", claims: { teams: ["travel"] } };
  const rag = await SelfRag.open({ ...common, identity, policy: blocksOf("cedar")[0].code });
  t.after(() => rag.close());
  assert.deepEqual(
    (await rag.search("rent")).passages.map(({ domain }) => domain),
    ["travel"],
  );
});

test("an MCP client starts selfrag with the settings in the manual", async (t) => {
  const { code } = blocksOf("json").find(({ code }) => code.includes('"command"'));
  const placed = code.replace("/path/to/selfrag/", inRepository("/")).replace("/path/to", project);
  const { call } = await overProgram(t, { ...JSON.parse(placed).mcpServers.selfrag, env });
  assert.match((await call("search", { query: "notice" })).content[0].text, /30 days/);
});

test("every flag that follows a command in the manual is in that command's help", async () => {
  const helps = new Map();
  const usage = /^(?:npx )?selfrag ((?:model|bundle|audit) \w+|\w+)(.*)/gm;
  for (const [, command, rest] of BLOCKS.flatMap(({ code }) => [...code.matchAll(usage)])) {
    if (!helps.has(command))
      helps.set(command, (await cli([...command.split(" "), "--help"])).stdout);
    for (const [flag] of rest.matchAll(/--[\w-]+/g))
      assert.ok(helps.get(command).includes(`${flag} `), `${command} ${flag}`);
  }
  assert.ok(helps.size > 8);
});

test("every link within the manual leads to a file and a heading", () => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .trim()
      .replaceAll(" ", "-");
  for (const { name, text } of PAGES) {
    for (const [link, file, anchor] of text.matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)) {
      const target = file ? inRepository(path.dirname(name), file) : inRepository(name);
      assert.ok(existsSync(target), `${name}: ${link}`);
      const anchors = readFileSync(target, "utf8").match(/^#.*/gm)?.map(anchorOf);
      assert.ok(!anchor || anchors.includes(anchor), `${name}: ${link}`);
    }
  }
});
