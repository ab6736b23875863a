// A forbidden folder stays hidden, however its files were added.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { SelfRag } from "selfrag";
import { zip } from "../importers/support/zip.js";
import { project } from "../support/folders.js";
import { open } from "../support/node.js";
import { SMALL } from "../support/paths.js";
import { startPostgres } from "../support/postgres.js";
import { listen } from "../support/server.js";

const [SALARY, CANTEEN] = ["The salary is 91,000 pounds.", "The canteen takes 5 pounds."];
const FILES = {
  "co/payroll/notes.txt": SALARY,
  "co/payroll/2024/may.txt": `In May: ${SALARY}`,
  "co/public/notes.txt": CANTEEN,
};
const ALL = "permit (principal, action, resource);";
const FORBID = `${ALL} forbid (principal, action, resource == Domain::"payroll") unless { principal.sub == "clerk" };`;

const model = await SelfRag.open({ model: SMALL, preload: false });
after(() => model.close());

async function seen(rag, sub = "ana") {
  const { passages } = await rag.search("pounds", { identity: { sub }, keywordsOnly: true });
  return passages.map(({ text }) => text).join(" ");
}

for (const paths of [["."], ["co/payroll", "co/public"], ["co/payroll/2024"], Object.keys(FILES)]) {
  test(`a forbid holds after "index ${paths.join(" ")}"`, async (t) => {
    const { at, run } = await project(t, FILES);
    await run("index", ...paths, "--out", "co.selfrag");
    const rag = await open(t, { model, library: at("co.selfrag"), policy: FORBID });
    assert.equal(await seen(rag), paths[0].endsWith("2024") ? "" : CANTEEN);
    assert.match(await seen(rag, "clerk"), /91,000/);
  });
}

test("a forbid holds for a path, a name, a File, a URL and a ZIP, unless a domain is given", async (t) => {
  const { at } = await project(t, FILES);
  const { url } = await listen(t, (_, reply) => reply.end(SALARY));
  const rag = await open(t, { model, policy: FORBID });
  await rag.add(at("co/payroll/notes.txt"));
  await rag.add(at("co/payroll/2024/may.txt"));
  await rag.add({ name: "co/Payroll/june.txt", text: SALARY });
  await rag.add(new File([SALARY], "co\\payroll\\july.txt"));
  await rag.add(`${url}/co/pay%72oll/august.txt`);
  const archive = new File([zip(FILES)], "co.zip");
  await rag.add(archive);
  assert.ok((await rag.add(archive)).unchanged);
  await rag.add({ name: "pasted", text: SALARY }, { domain: "hr", folders: ["payroll"] });
  assert.equal(await seen(rag), "");
  assert.match(await seen(rag, "clerk"), /91,000/);

  await rag.add({ name: "payroll/canteen.txt", text: CANTEEN }, { domain: "public" });
  assert.equal(await seen(rag), CANTEEN);
});

test("only a name that the policy singles out hides a folder", async (t) => {
  const own = await open(t, { model });
  await own.add({ name: "public/payroll/notes.txt", text: SALARY });
  const library = await own.export();
  const seenUnder = async (policy) => seen(await open(t, { model, library, policy }));
  const permit = (rest) => `permit (principal, action, resource) ${rest};`;
  assert.equal(await seenUnder(permit('unless { resource.name == "payroll" }')), "");
  const clerks = permit('when { resource.name == "payroll" && principal.sub == "clerk" }');
  assert.equal(await seenUnder(clerks + permit('when { resource.name == "public" }')), SALARY);
});

test("an exception hides its folder from a caller who may read only some domains", async (t) => {
  const own = await open(t, { model });
  await own.add({ name: "ana/payroll/notes.txt", text: SALARY });
  await own.add({ name: "ana/base/notes.txt", text: CANTEEN });
  const library = await own.export();
  const [permit, forbid] = ["permit", "forbid"].map((it) => `${it} (principal, action, resource)`);
  const isOwn = "resource.name == principal.sub";
  for (const policy of [
    `${permit} when { ${isOwn} } unless { resource == Domain::"payroll" };`,
    `${permit} when { ${isOwn} && resource.name != "payroll" && context.model.tier != "base" };`,
    `${permit} when { ${isOwn} && !["payroll", "legal"].contains(resource.name) };`,
    `${ALL} ${forbid} when { resource.name == "payroll" || !(${isOwn}) };`,
    `${ALL} ${forbid} unless { ${isOwn} }; ${forbid} when { resource.name == "payroll" };
      ${permit} unless { resource.name != "base" };`,
  ]) {
    assert.equal(await seen(await open(t, { model, library, policy })), CANTEEN, policy);
  }
});

test("a folder above does not hide those beside its namesake", async (t) => {
  const files = { "payroll/all/payroll/a.txt": SALARY, "payroll/all/public/b.txt": CANTEEN };
  const { at, run } = await project(t, files);
  await run("index", "payroll/all", "--out", "co.selfrag");
  const rag = await open(t, { model, library: at("co.selfrag"), policy: FORBID });
  assert.equal(await seen(rag), CANTEEN);
});

test("in PostgreSQL a forbid holds, and what is emptied or made a draft is dropped", async (t) => {
  const { url } = await startPostgres(t);
  const { run, write } = await project(t, { ...FILES, "co/public/menu.md": "Soup is 2 pounds." });
  await run("index", "co/payroll/2024", "--to", url);
  await run("index", "co/public", "--to", url);
  const sources = [{ name: "db", type: "postgres", url }];
  const rag = await open(t, { model, sources, policy: FORBID });
  assert.match(await seen(rag), /^(?!.*salary).*canteen/);

  await write({ "co/public/notes.txt": "", "co/public/menu.md": "---\ndraft: true\n---\nSoup." });
  assert.match((await run("index", "co/public", "--to", url)).stderr, /2 dropped/);
  assert.equal(await seen(rag, "clerk"), `In May: ${SALARY}`);
});
