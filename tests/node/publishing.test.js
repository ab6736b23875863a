// What `bundle` publishes, and what it holds back.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { chmod, readFile } from "node:fs/promises";
import { test } from "node:test";
import { snippetFor } from "../../pkg/src/cli/bundle/snippet.ts";
import { Finder } from "../../pkg/src/cli/folders/find.ts";
import { project } from "../support/folders.js";

const OUT = ["--out", "site/ask"];
const LIBRARY = "site/ask/library.selfrag";

const page = (body, head = "") => `<!doctype html><head>${head}</head><main>${body}</main>`;
const NOINDEX = '<meta name="robots" content="noindex">';
const CHAPTERS = {
  "index.html": "<h1>The house</h1><p>It stands by the harbour, and sleeps six.</p>",
  "rent.html": "<h1>Rent</h1><p>The rent is 950 pounds, due on the first of the month.</p>",
  "api/print.html": "<h1>print</h1><p>Writes its arguments to the screen.</p>",
};
const siteOf = (head, more) =>
  Object.fromEntries([
    ...Object.entries(CHAPTERS).map(([name, body]) => [`site/${name}`, page(body, head)]),
    ...Object.entries(more ?? {}).map(([name, content]) => [`site/${name}`, content]),
  ]);

test("bundle publishes only documents, even of named files, and says which", async (t) => {
  const { at, run, write, sourcesIn } = await project(t, {
    ...siteOf("", { id_rsa: "otter42", "launch.md": "+++\ndraft = true\n+++\notter42" }),
    "prod.env": "PASSWORD=otter42",
    "_drafts/next.md": "otter42",
  });
  const bundle = () => run("bundle", "element", "--docs", "site", "prod.env", "_drafts", ...OUT);
  const { stderr } = await bundle();
  assert.match(stderr, /text of:\n {2}api\/print\.html\n {2}index\.html\n {2}rent\.html\nsite/);
  assert.doesNotMatch(await readFile(at(LIBRARY), "latin1"), /otter42/);
  assert.equal(existsSync(at("site/ask/cedar_wasm_bg.wasm")), false);

  const published = await readFile(at(LIBRARY));
  await write({ "site/rent.html": page(""), "site/new.html": page("<p>News.</p>") });
  await chmod(at("site/index.html"), 0);
  const refused = await bundle();
  assert.equal(refused.status, 1);
  assert.match(refused.stderr, /Cannot open index\.html[^]*Nothing was published/);
  assert.deepEqual(await readFile(at(LIBRARY)), published);

  await chmod(at("site/index.html"), 0o644);
  assert.match((await bundle()).stderr, /rent\.html: .* earlier text was removed/);
  assert.deepEqual(await sourcesIn(LIBRARY), ["api/print.html", "index.html", "new.html"]);
});

test("bundle refuses a library that holds a secret", async (t) => {
  const { at, run } = await project(t, { "prod.env": "PASSWORD=otter42", "a.txt": "One." });
  await run("index", "prod.env", "a.txt", "--out", "all.selfrag");
  const { status, stderr } = await run("bundle", "element", "--library", "all.selfrag", ...OUT);
  assert.deepEqual([status, existsSync(at(LIBRARY))], [1, false]);
  assert.match(stderr, /holds secrets.*prod\.env/);
});

test("redirects, unlisted pages and a page for printing are known by their kind", async (t) => {
  const others = {
    "old.html": page(
      "<p>Redirecting…</p>",
      '<meta http-equiv="Refresh" content="0; URL=rent.html">',
    ),
    "whole.html": page(Object.values(CHAPTERS).join("")),
    "search.html": page("<p>Type here.</p>", NOINDEX),
    "live.html": page("<p>Tides.</p>", '<meta http-equiv="refresh" content="5">'),
    "app.html": page(
      "<p>Map.</p>",
      '<noscript><meta http-equiv="refresh" content="0;url=/"></noscript>',
    ),
  };
  async function leftOutOf(files) {
    const { at } = await project(t, files);
    const { leftOut } = await (await Finder.open([at("site")])).list();
    return leftOut.map(({ source, reason }) => `${source} ${reason}`);
  }
  const always = ["old.html redirect", "whole.html print"];
  assert.deepEqual(
    await leftOutOf(siteOf("", others)),
    always.toSpliced(1, 0, "search.html unlisted"),
  );
  assert.deepEqual(await leftOutOf(siteOf(NOINDEX, others)), always);

  const versions = { "v2/rent.html": page(`${CHAPTERS["rent.html"]}<p>Or 975.</p>`) };
  assert.deepEqual(await leftOutOf(siteOf("", versions)), []);
});

test("the printed lines are right under a sub-path", async (t) => {
  async function linesFor(files, out, baseUrl) {
    const { at } = await project(t, { ...files, "site/assets/app.js": "" });
    return (await snippetFor({ docs: [at("site")], out: at(out), baseUrl })).lines.join("");
  }
  const lines = (src, base = "") =>
    `<script type="module" src="${src}element.js"></script><selfrag-ask${base}></selfrag-ask>`;
  const given = await linesFor(siteOf(), "site/ask", "https://example.com/house");
  assert.equal(given, lines("/house/ask/"));

  const marked = [
    siteOf(
      '<script src="https://cdn.example/x/assets/app.js"></script><script src="/house/assets/app.js"></script>',
    ),
    siteOf('<link rel="canonical" href="https://example.com/house/">'),
    siteOf('<script src="assets/app.js"></script>', { "404.html": '<base href="/house/">' }),
  ];
  for (const files of marked) {
    assert.equal(await linesFor(files, "site/js/ask"), lines("/house/js/ask/", ' base="/house/"'));
  }
  const atRoot = siteOf('<script src="/assets/app.js"></script>');
  assert.equal(await linesFor(atRoot, "site/my ask"), lines("/my%20ask/"));
});
