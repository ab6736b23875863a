import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { cp, mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { test } from "node:test";
import { serveFolders } from "../../tools/static.js";
import { buildSite, SITE } from "../support/element.js";
import { cli, DOCUMENTS, open } from "../support/node.js";
import { scratchFolder, SMALL } from "../support/paths.js";

const small = (...args) => cli([...args, "--model", SMALL]);

test("index keeps a site's URLs and anchors, and passes over its assets", async (t) => {
  const folder = await scratchFolder(t);
  const library = `${folder}/site.selfrag`;
  await cp(SITE, `${folder}/site`, { recursive: true });
  await mkdir(`${folder}/site/old`);
  await writeFile(`${folder}/site/old/lease.html`, "<p>The rent is £500.</p>");
  await writeFile(`${folder}/site/lease/index.html`, '<h2 id="a b">Rent</h2><p>It is £950.</p>');
  const options = ["--base-url", "https://example.com/house", "--exclude", "old/"];
  await small("index", `${folder}/site`, "--out", library, ...options);

  const documents = await (await open(t, { library, preload: "none" })).documents();
  assert.deepEqual(
    documents.map(({ source, domain }) => [source, domain]),
    [
      ["https://example.com/house/", "default"],
      ["https://example.com/house/getting%20here.html", "default"],
      ["https://example.com/house/lease/", "lease"],
    ],
  );
  const { stdout } = await small("search", "rent", "--library", library, "--keywords");
  assert.match(stdout, /https:\/\/example\.com\/house\/lease\/#a%20b .*\n +It is £950/);
});

test("bundle runs again in its own folder, and leaves what others put there", async (t) => {
  const folder = await scratchFolder(t);
  const out = `${folder}/ask`;
  const { stdout } = await buildSite(folder);
  assert.equal(
    stdout,
    '<script type="module" src="/ask/element.js"></script>\n<selfrag-ask></selfrag-ask>\n',
  );
  assert.match((await buildSite(folder)).stderr, /0 indexed, 3 unchanged, 0 dropped, 0 skipped/);

  await writeFile(`${out}/notes.txt`, "mine");
  const models = await serveFolders({ "/": SMALL });
  t.after(models.close);
  const app = await cli(
    [
      "bundle",
      "app",
      "--docs",
      DOCUMENTS,
      "--out",
      out,
      "--model",
      models.url,
      "--question",
      "Why?",
    ],
    { XDG_CACHE_HOME: await scratchFolder(t) },
  );
  assert.equal(app.status, 0, app.stderr);
  assert.deepEqual(JSON.parse(await readFile(`${out}/site.json`)), {
    tiers: ["small"],
    libraries: [{ name: "documents", file: "library.selfrag", questions: ["Why?"] }],
  });
  assert.deepEqual(await readdir(`${out}/models/small`), await readdir(SMALL));
  const isThere = (file) => existsSync(`${out}/${file}`);
  const files = ["index.html", "notes.txt", "element.js", "model/manifest.json"];
  assert.deepEqual(files.map(isThere), [true, true, false, false]);
});

test("bundle refuses what it cannot use, before it writes over anything", async (t) => {
  const folder = await scratchFolder(t);
  await writeFile(`${folder}/index.html`, "mine");
  const fresh = ["--out", `${folder}/new`];
  const cases = [
    [["app", "--out", folder], /holds files that selfrag did not write/],
    [["app", "--out", `${folder}/index.html`], /is a file/],
    [["element", ...fresh], /--docs/],
    [["element", ...fresh, "--docs", SITE, "--base-url", "docs"], /whole URL/],
    [["element", ...fresh, "--library", `${folder}/index.html`], /not a \.selfrag library/],
  ];
  for (const [args, message] of cases) {
    const { status, stderr } = await small("bundle", ...args);
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
  assert.deepEqual(await readdir(folder), ["index.html"]);
  assert.equal(await readFile(`${folder}/index.html`, "utf8"), "mine");
});
