// The box on sites as their generators really build them, set up as the manual says, under /docs/.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdir, readFile, symlink, writeFile } from "node:fs/promises";
import path from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { serveFolders } from "../../tools/static.js";
import { launch } from "../support/browser.js";
import { openPage, part, submit, violations } from "../support/element.js";
import { cli, NOTICE } from "../support/node.js";
import { inRepository, scratchFolder, SMALL } from "../support/paths.js";

const PACKAGES = inRepository("tests/full/generators/node_modules");
const STEPS = Array.from(
  { length: 12 },
  (_, at) => `Ferry rule ${at}. ${"A ferry may be late. ".repeat(40)}`,
);
const PAGES = {
  "index.md": "# Quarry Lane\n\nWhat residents need to know.\n\n<selfrag-ask></selfrag-ask>\n",
  "home/lease.md": `# Lease

## Rent

The rent is £950 a month, and is due on the first day of the month.

## Notice

The tenant must give 30 days' written notice before moving out.

<selfrag-ask></selfrag-ask>
`,
  "travel.md": `# Travel

## Rules

${STEPS.join("\n\n")}

## By ferry

The ferry leaves the north pier at 7:40.
`,
};
const within = (folder) =>
  Object.fromEntries(Object.entries(PAGES).map(([name, text]) => [`${folder}/${name}`, text]));

const mkdocs = (theme) => ({
  files: {
    ...within("docs"),
    "mkdocs.yml": `site_name: Quarry Lane
site_url: https://example.org/docs/
theme: ${JSON.stringify(theme)}
extra_javascript: [{ path: ask/element.js, type: module }]
`,
  },
  command: ["mkdocs", "build"],
  out: "site",
  lease: "home/lease/",
});

const GENERATORS = {
  mdBook: {
    files: {
      ...within("src"),
      "src/SUMMARY.md": "- [Home](index.md)\n- [Lease](home/lease.md)\n- [Travel](travel.md)\n",
      "theme/head.hbs": '<script type="module" src="{{ path_to_root }}ask/element.js"></script>',
      "book.toml": `[book]
title = "Quarry Lane"
[output.html]
site-url = "/docs/"
[output.html.redirect]
"/rent.html" = "home/lease.html"
"/ferry.html" = "travel.html"
`,
    },
    command: ["mdbook", "build"],
    out: "book",
    lease: "home/lease.html",
  },
  VitePress: {
    files: {
      ...within("."),
      ".vitepress/config.mjs": `export default {
        title: "Quarry Lane",
        base: "/docs/",
        head: [["script", { type: "module", src: "/docs/ask/element.js" }]],
        vue: { template: { compilerOptions: { isCustomElement: (tag) => tag === "selfrag-ask" } } },
        themeConfig: { search: { provider: "local" } },
      };`,
    },
    command: [`${PACKAGES}/.bin/vitepress`, "build"],
    out: ".vitepress/dist",
    lease: "home/lease.html",
  },
  MkDocs: mkdocs({ name: "mkdocs", color_mode: "auto", highlightjs: false }),
  "Material for MkDocs": mkdocs({
    name: "material",
    font: false,
    palette: [
      { media: "(prefers-color-scheme: light)", scheme: "default" },
      { media: "(prefers-color-scheme: dark)", scheme: "slate" },
    ],
  }),
};

const browser = await launch();
after(() => browser.close());

async function build(t, { files, command: [program, ...args], out }) {
  const folder = await scratchFolder(t);
  for (const [name, text] of Object.entries(files)) {
    await mkdir(path.dirname(`${folder}/${name}`), { recursive: true });
    await writeFile(`${folder}/${name}`, text);
  }
  await symlink(PACKAGES, `${folder}/node_modules`);
  await promisify(execFile)(program, args, { cwd: folder });
  const site = `${folder}/${out}`;
  const options = ["--docs", site, "--out", `${site}/ask`, "--model", SMALL];
  const { status, stdout, stderr } = await cli(["bundle", "element", ...options]);
  assert.equal(status, 0, stderr);
  return { site, snippet: stdout };
}

for (const [name, generator] of Object.entries(GENERATORS)) {
  test(`a visitor types, searches and asks on a site that ${name} built`, async (t) => {
    const { site, snippet } = await build(t, generator);
    assert.match(snippet, /src="\/docs\/ask\/element\.js"/);
    const server = await serveFolders({ "/docs/": site });
    const { page } = await openPage(browser);
    t.after(() => page.close().then(server.close));
    const [root, lease] = [`${server.url}docs/`, `${server.url}docs/${generator.lease}`];

    // Between them, the generators bind all of these keys.
    await page.goto(lease);
    await part(page, "input").click();
    await page.keyboard.type("is snp/f.,?");
    for (const key of ["ArrowLeft", "ArrowLeft", "Backspace", "ArrowRight", "ArrowUp"]) {
      await page.keyboard.press(key);
    }
    await page.keyboard.type("!");
    assert.deepEqual([await part(page, "input").inputValue(), page.url()], ["is snp/f,!?", lease]);

    await part(page, "input").fill("ferry");
    await part(page, "source").getByText("By ferry").waitFor();
    const links = await part(page, "source").evaluateAll((all) => all.map(({ href }) => href));
    const places = links.map((it) => it.replace(root, "").replace(/(\.html|\/)#/, "#"));
    assert.deepEqual(places.toSorted(), ["travel#by-ferry", "travel#rules"]);

    await submit(page, NOTICE);
    await part(page, "accept").click();
    assert.match(await part(page, "text").textContent(), /30 days/);
    for (const colorScheme of ["dark", "light"]) {
      await page.emulateMedia({ colorScheme });
      // Material remembers the scheme of a first visit.
      await page.evaluate(() => localStorage.clear());
      await page.goto(root);
      await submit(page, NOTICE);
      await part(page, "text").waitFor();
      assert.deepEqual(await violations(page, "selfrag-ask"), [], colorScheme);
    }
    await part(page, "citation").getByRole("link", { name: "Lease › Notice", exact: true }).click();
    await page.waitForURL(`${lease}#notice`);
    assert.match(await page.locator("#notice").textContent(), /^Notice/);
  });
}

test("the manual gives each generator's setting as it is tested here", async () => {
  const manual = await readFile(inRepository("docs/embedding.md"), "utf8");
  const tested = Object.values(GENERATORS)
    .flatMap(({ files }) => Object.values(files))
    .join();
  const settings = [...manual.matchAll(/^\| (?:mdBook|VitePress|MkDocs|) *\|.*\| `(.*)` *\|$/gm)];
  assert.equal(settings.length, 4);
  for (const [, setting] of settings) assert.ok(tested.includes(setting), setting);
});
