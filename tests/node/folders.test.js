// What `index` makes of a folder, and of the same folder once it has changed.
import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { chmod, copyFile, lstat, readFile, rename, rm, stat, symlink } from "node:fs/promises";
import { test } from "node:test";
import { Finder } from "../../pkg/src/cli/folders/find.ts";
import { zip } from "../importers/support/zip.js";
import { project } from "../support/folders.js";
import { FERRY, LEASE, longDocument } from "../support/node.js";
import { inRepository } from "../support/paths.js";
import { listen, until } from "../support/server.js";

const INDEX = ["index", "docs", "--out", "all.selfrag"];
const KEY = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });

test("a file that is emptied or spoilt loses its text, and is named", async (t) => {
  const { at, run, write, sourcesIn } = await project(t, {
    "docs/code.txt": "The door code is 4711.",
    "docs/page.html": "<nav>Home</nav><main><p>The bonus is 900 pounds.</p></main>",
    "docs/plan.pdf.md": "The merger is in May.",
    "docs/rent.txt": "The rent is 950 pounds.",
  });
  await run(...INDEX);
  await write({
    "docs/code.txt": "",
    "docs/page.html": "<nav>Home</nav><main></main>",
    "docs/plan.pdf.md": "%PDF-1.7 cut short",
  });
  const { status, stderr } = await run(...INDEX);
  assert.equal(status, 0);
  assert.match(stderr, /code\.txt[^]*page\.html[^]*plan\.pdf\.md[^]*1 unchanged, 3 dropped/);
  assert.doesNotMatch(await readFile(at("all.selfrag"), "latin1"), /4711|bonus|merger/);

  await write({ "docs/rent.txt": "" });
  assert.equal((await run(...INDEX)).status, 1);
  assert.deepEqual(await sourcesIn("all.selfrag"), []);
});

test("what cannot be opened keeps its text, is named, and makes the status 1", async (t) => {
  const names = ["hr/leave.txt", "locked.txt", "on-disk.txt", "rent.txt"];
  const files = Object.fromEntries(names.map((it) => [`docs/${it}`, `This is ${it}.`]));
  const { at, run, write, sourcesIn } = await project(t, files);
  let isUp = true;
  const { url } = await listen(t, (_, reply) => reply.writeHead(isUp ? 200 : 403).end("A page."));
  await run(...INDEX, url);

  isUp = false;
  for (const name of ["hr", "locked.txt"]) await chmod(at(`docs/${name}`), 0);
  await rm(at("docs/on-disk.txt"));
  await symlink(at("absent-disk/on-disk.txt"), at("docs/on-disk.txt"));
  await write({ "docs/rent.txt": "The rent is 975 pounds." });
  const { status, stderr } = await run(...INDEX, url);
  await chmod(at("docs/hr"), 0o700);
  assert.equal(status, 1);
  assert.match(stderr, /open hr: permission[^]*open locked\.txt[^]*open on-disk\.txt[^]*open http/);
  assert.match(stderr, /1 indexed, 0 unchanged, 0 dropped, 0 skipped, 4 not opened/);
  assert.deepEqual(await sourcesIn("all.selfrag"), [...names, url].sort());

  await rename(at("docs"), at("unplugged"));
  assert.equal((await run(...INDEX)).status, 1);
  assert.equal((await sourcesIn("all.selfrag")).length, 5);
});

test("only documents are taken from a folder, and any file that is named", async (t) => {
  const secrets = ["id_rsa", "server.pem", "prod.env", "config.php", "credentials.json"];
  const { at, run, sourcesIn } = await project(t, {
    ...Object.fromEntries(secrets.map((it) => [`docs/${it}`, "password = otter42"])),
    "docs/staging.txt": KEY,
    "docs/launch.md": "---\ndraft: true\n---\nIt is otter42.",
    "docs/README.md": "Read me.",
    "docs/.diary.txt": "Dear otter42.",
    "more/README.md": "Read me too.",
    "outside/pay.txt": "The salary is otter42.",
  });
  await symlink("../outside/pay.txt", at("docs/pay.txt"));
  await symlink("../outside", at("docs/linked"));
  await symlink(".diary.txt", at("docs/diary.txt"));
  await symlink("README.md", at("docs/A.md"));
  await symlink("nowhere", at("docs/litter"));
  const { status, stderr } = await run(...INDEX, "more");
  assert.equal(status, 0);
  for (const name of [...secrets, "staging.txt", "launch.md", "pay.txt", "linked", "diary.txt"]) {
    assert.match(stderr, new RegExp(`^Left out .* ${name}(,|$)`, "m"));
  }
  assert.deepEqual(await sourcesIn("all.selfrag"), ["README.md", "README.md"]);
  const stored = await readFile(at("all.selfrag"), "latin1");
  assert.doesNotMatch(stored, /otter42|PRIVATE KEY|selfrag-\w{6}/);

  await run(...INDEX, "docs/config.php", "docs/launch.md", "docs/pay.txt");
  const named = ["README.md", "config.php", "launch.md", "pay.txt"];
  assert.deepEqual(await sourcesIn("all.selfrag"), named);
});

test("mail and archives are found, and what was not read in them is named", async (t) => {
  const { at, run, sourcesIn } = await project(t, {
    "docs/all.zip": zip({
      "rent.txt": "It is 950.",
      "scan.pdf": "%PDF-1.7",
      "prod.env": "otter42",
    }),
    "docs/letter.rtf": String.raw`{\rtf1 Dear tenant.}`,
    "docs/offer.eml": "From: ana@example.com\nSubject: Offer\n\nWe offer 900.",
  });
  for (const counts of [/3 indexed/, /3 unchanged/]) {
    const { stderr } = await run(...INDEX);
    assert.match(stderr, /Not read in all\.zip: prod\.env: .*\nNot read in all\.zip: scan\.pdf: /);
    assert.match(stderr, counts);
  }
  assert.deepEqual(await sourcesIn("all.selfrag"), ["all.zip", "letter.rtf", "offer.eml"]);
  assert.doesNotMatch(await readFile(at("all.selfrag"), "latin1"), /otter42/);
});

test("--exclude follows gitignore, takes a shell's paths, and must match", async (t) => {
  const all = ["a.md", "b.txt", "blog/drafts/c.md", "blog/d.txt", "drafts/e.md"];
  const { at } = await project(t, Object.fromEntries(all.map((it) => [`site/${it}`, "Text."])));
  async function excludedBy(exclude, paths = [at("site")]) {
    const { documents } = await (await Finder.open(paths, { exclude })).list();
    return all.filter((it) => !documents.some(({ location }) => location === at(`site/${it}`)));
  }
  const top = ["drafts/e.md"];
  for (const pattern of ["/drafts", "site/drafts", "./drafts/", at("site/drafts"), "drafts/*"]) {
    assert.deepEqual(await excludedBy([pattern]), top, pattern);
  }
  assert.deepEqual(await excludedBy(["drafts/", "e.md"]), ["blog/drafts/c.md", ...top]);
  assert.deepEqual(await excludedBy(["*.txt"]), ["b.txt", "blog/d.txt"]);
  assert.deepEqual(await excludedBy(["*.txt", "!d.txt"]), ["b.txt"]);
  const globbed = ["a.md", "b.txt", "blog", "drafts"].map((it) => at(`site/${it}`));
  assert.deepEqual(await excludedBy(["drafts"], globbed), ["blog/drafts/c.md", ...top]);
  for (const pattern of ["draft", "a.md/", "/c.md", "", "../site2/drafts"]) {
    await assert.rejects(excludedBy(["*.txt", pattern]), { message: /matches nothing/ }, pattern);
  }
});

test("indexing again keeps the library's mode, and a link to it", async (t) => {
  const { at, run, write, sourcesIn } = await project(t, { "docs/a.txt": "One." });
  await run("index", "docs", "--out", "kept/real.selfrag");
  await chmod(at("kept/real.selfrag"), 0o600);
  await symlink("kept/real.selfrag", at("all.selfrag"));
  await write({ "docs/b.txt": "Two." });
  await run(...INDEX);
  assert.equal((await stat(at("kept/real.selfrag"))).mode & 0o777, 0o600);
  assert.ok((await lstat(at("all.selfrag"))).isSymbolicLink());
  assert.deepEqual(await sourcesIn("kept/real.selfrag"), ["a.txt", "b.txt"]);
});

test("what an older selfrag read is named, and read again where its file is", async (t) => {
  const files = { [`docs/${LEASE.name}`]: LEASE.text, [`docs/${FERRY.name}`]: FERRY.text };
  const { at, run } = await project(t, files);
  await copyFile(inRepository("tests/fixtures/v1.selfrag"), at("all.selfrag"));
  const search = () => run("search", "rent", "--keywords", "--library", "all.selfrag");
  assert.match((await search()).stderr, /older selfrag.*lease\.md, stock\.csv, travel/);

  await chmod(at(`docs/${FERRY.name}`), 0);
  const { stderr } = await run(...INDEX);
  assert.match(stderr, /ferry\.txt.*as an older selfrag read it[^]*1 indexed, 0 unchanged/);
  assert.match((await search()).stderr, /older selfrag.*: travel\/ferry\.txt\n/);
});

/** A URL whose reply waits, so that a run can be caught in its middle. */
async function gate(t) {
  const waiting = [];
  const { url } = await listen(t, (_, reply) => waiting.push(reply));
  const reached = () => until(() => waiting.length > 0);
  return { url, reached, open: () => waiting.shift().end("A page.") };
}

test("of two runs at once, the later one's view of the files stands", async (t) => {
  const { at, start, write } = await project(t, { "docs/code.txt": "The door code is 4711." });
  const { url, reached, open } = await gate(t);
  const earlier = start(...INDEX, url);
  await reached();
  const later = start(...INDEX);
  await later.says(/Waiting for another run/);
  await write({ "docs/code.txt": "The door code is 2580." });
  open();
  assert.deepEqual([(await earlier.ended).status, (await later.ended).status], [0, 0]);
  const stored = await readFile(at("all.selfrag"), "latin1");
  assert.deepEqual([/4711\./.test(stored), /2580\./.test(stored)], [false, true]);
});

test("Ctrl-C keeps the documents that were finished", async (t) => {
  const { start, run, sourcesIn } = await project(t, {
    "docs/a.txt": "One.",
    "docs/b.txt": "Two.",
    "docs/c.csv": longDocument(20_000).text,
  });
  const first = start(...INDEX);
  await first.says(/Indexing c\.csv/);
  first.child.kill("SIGINT");
  assert.equal((await first.ended).status, 130);
  assert.deepEqual(await sourcesIn("all.selfrag"), ["a.txt", "b.txt"]);
  assert.match((await run(...INDEX, "--exclude", "c.csv")).stderr, /0 indexed, 2 unchanged/);
});

test("index --watch follows saves, renames and deletions, in new folders too", async (t) => {
  const { at, start, write, sourcesIn } = await project(t, { "docs/a.txt": "The code is 4711." });
  const watching = start("index", "docs", "--out", "docs/all.selfrag", "--watch");
  const holds = (...sources) =>
    until(async () => `${await sourcesIn("docs/all.selfrag")}` === `${sources}`);
  await watching.says(/Watching/);
  await write({ "docs/a.txt": "The code is 2580.", "docs/new/deep/b.txt": "Two." });
  await holds("a.txt", "new/deep/b.txt");
  assert.match(await readFile(at("docs/all.selfrag"), "latin1"), /code is 2580/);
  await rename(at("docs/new/deep/b.txt"), at("docs/new/deep/c.txt"));
  await rm(at("docs/a.txt"));
  await holds("new/deep/c.txt");
  watching.child.kill("SIGINT");
  assert.equal((await watching.ended).status, 0);
});
