import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { test } from "node:test";
import { beforeWorker, inDist } from "../support/browser.js";
import { askFirst, part, siteWithBox, submit } from "../support/element.js";
import { nextModel } from "../support/next-model.js";
import { cli, NOTICE } from "../support/node.js";
import { SMALL } from "../support/paths.js";

const { folder, serve, visit } = await siteWithBox();

const alertOf = (page) => page.getByRole("alert").getByText(/./).textContent();
const causeOf = (page) => part(page, "details").locator("p").textContent();

/** Lets a test end the worker's waits for a silent server. */
const HURRIED = `
  const [{ setTimeout, clearTimeout }, waits] = [self, new Map()];
  self.setTimeout = (end, ms) => {
    const timer = setTimeout(end, ms);
    if (ms >= 10_000) waits.set(timer, end);
    return timer;
  };
  self.clearTimeout = (timer) => waits.delete(timer) + clearTimeout(timer);
  self.hurry = () => waits.forEach((end) => end());`;

test("a download that stalls is tried again, then given up in a visitor's words, and Try again goes on", async (t) => {
  let isStalling = true;
  const site = await serve(t, {
    intercept(request, response) {
      if (!isStalling || !request.url.includes("small-002"))
        return beforeWorker(HURRIED)(request, response);
      return page.workers()[0].evaluate(() => self.hurry());
    },
  });
  const { page } = await visit(t, site);
  await submit(page, NOTICE);
  await part(page, "accept").click();
  assert.match(await alertOf(page), /^The model could not be downloaded\. Check your connection/);
  assert.match(await causeOf(page), /small-002.*nothing arrived for 15 s/);

  isStalling = false;
  await part(page, "input").press("ArrowDown");
  await page.keyboard.press("Enter");
  assert.match(await part(page, "text").textContent(), /30 days/);
  assert.equal(await part(page, "retry").isVisible(), false);
  const fetches = (name) => site.shards().filter((url) => url.includes(name)).length;
  assert.deepEqual(["small-001", "small-002"].map(fetches), [1, 4]);
});

test("a cut file is not blamed on the CSP, nor kept, and a CSP that is to blame is named", async (t) => {
  let isCut = true;
  const cutting = ({ url }, response) =>
    isCut &&
    url.endsWith("/selfrag.wasm") &&
    response
      .writeHead(200, { "content-type": "application/wasm", "cache-control": "max-age=3600" })
      .end(inDist(url).subarray(0, 500_000));
  const { page } = await visit(t, await serve(t, { intercept: cutting }));
  await part(page, "input").fill("ferry");
  assert.match(await alertOf(page), /could not start\. Try again/);
  assert.match(await causeOf(page), /^Cannot start selfrag\.wasm: the file is damaged(?!.*CSP)/);
  isCut = false;
  await part(page, "retry").click();
  await part(page, "source").getByText("By ferry").waitFor();

  const strict = await serve(t, { headers: { "content-security-policy": "default-src 'self'" } });
  await page.goto(strict.url);
  await part(page, "input").fill("ferry");
  await alertOf(page);
  assert.match(await causeOf(page), /CSP must allow 'wasm-unsafe-eval'/);
});

test("a visitor who first types while offline is told so, and Try again works once they are back", async (t) => {
  const { page } = await visit(t, await serve(t));
  await page.context().setOffline(true);
  await part(page, "input").fill("ferry");
  assert.match(await alertOf(page), /You are offline/);
  await page.context().setOffline(false);
  await part(page, "retry").click();
  await part(page, "source").getByText("By ferry").waitFor();
});

test("a returning visitor may keep their model, and it answers if the new one fails, offline too", async (t) => {
  const next = nextModel();
  const site = await serve(t, { intercept: next.intercept });
  const { page } = await visit(t, site);
  await askFirst(page, NOTICE);

  next.state = "broken";
  await page.reload();
  await submit(page, NOTICE);
  await part(page, "decline").getByText("Answer with the old one").click();
  assert.match(await part(page, "text").textContent(), /30 days/);
  assert.ok(!site.shards().some((url) => url.includes("next-")));

  await page.reload();
  assert.match(await askFirst(page, NOTICE), /30 days/);
  assert.match(await part(page, "status").textContent(), /newer model could not be downloaded/);

  await page.reload();
  await part(page, "input").fill("notice");
  await part(page, "result").first().waitFor();
  await page.context().setOffline(true);
  await submit(page, NOTICE);
  assert.match(await part(page, "text").textContent(), /30 days/);
});

test("a returning visitor gets the site's new text, from a host that sends only Last-Modified", async (t) => {
  const statuses = [];
  let modified = new Date("2020-01-01").toUTCString();
  const site = await serve(t, {
    intercept({ url, headers }, response) {
      if (!url.endsWith(".selfrag")) return false;
      statuses.push(headers["if-modified-since"] === modified ? 304 : 200);
      const body = statuses.at(-1) === 200 ? readFileSync(`${folder}/ask/library.selfrag`) : "";
      return response.writeHead(statuses.at(-1), { "last-modified": modified }).end(body);
    },
  });
  const { page } = await visit(t, site);
  async function rentOnReturn() {
    await page.goto(site.url);
    await part(page, "input").fill("rent month");
    return /£[\d,]+/.exec(await part(page, "excerpt").first().textContent())[0];
  }
  assert.deepEqual([await rentOnReturn(), await rentOnReturn()], ["£950", "£950"]);

  const lease = `${folder}/lease/index.html`;
  await writeFile(lease, (await readFile(lease, "utf8")).replace("£950", "£1,200"));
  await cli(["bundle", "element", "--docs", folder, "--out", `${folder}/ask`, "--model", SMALL]);
  modified = new Date("2020-02-01").toUTCString();
  assert.equal(await rentOnReturn(), "£1,200");
  // The 304 shows that the browser's cache was in play, and that an unchanged library costs nothing.
  assert.deepEqual(statuses, [200, 304, 200]);
});
