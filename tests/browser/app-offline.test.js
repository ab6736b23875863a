import assert from "node:assert/strict";
import { appendFile, cp, mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { chromium } from "playwright-core";
import { launchOptions } from "../../tools/chromium.js";
import { buildServiceWorker } from "../../tools/service-worker.js";
import { serveFolders } from "../../tools/static.js";
import { SelfRag } from "../../pkg/dist/node.js";
import { driveApp, textOf } from "../support/app.js";
import { inRepository, SMALL } from "../support/paths.js";

const PAY_DAY = "When is pay day?";

describe("the installed app", () => {
  let folder, server, url, context, app;
  const requests = [];
  const inSite = (...parts) => path.join(folder, "site", ...parts);

  async function startServer() {
    const mounts = {
      "/sub/models/small/": SMALL,
      "/sub/data/": path.join(folder, "data"),
      "/sub/": inSite(),
    };
    const port = url && Number(new URL(url).port);
    server = await serveFolders(mounts, { port, intercept: ({ url }) => !requests.push(url) });
    url = `${server.url}sub/`;
  }

  /** A browser's whole process, with the profile of the one before. */
  async function startBrowser(options) {
    await context?.close();
    const profile = path.join(folder, "profile");
    context = await chromium.launchPersistentContext(profile, { ...launchOptions(), ...options });
    app = driveApp(await context.newPage());
  }

  /** A new version, whose script says which it is. */
  async function publish(version) {
    await appendFile(inSite("app.js"), `\nwindow.version = ${version};`);
    await buildServiceWorker(inSite(), (url) => url.startsWith("pdf-drawing"));
  }

  /** Has the browser look for a new version, and gives the state that it comes to. */
  function fetchUpdate() {
    return app.page.evaluate(async () => {
      const registration = await navigator.serviceWorker.ready;
      const found = new Promise((resolve) => {
        registration.onupdatefound = () => resolve(registration.installing);
      });
      await registration.update();
      // The browser looks by itself after a load, and may have found it first.
      const worker = registration.installing ?? registration.waiting ?? (await found);
      if (worker.state === "installing") {
        await new Promise((resolve) => (worker.onstatechange = resolve));
      }
      return worker.state;
    });
  }

  const version = (page = app.page) => page.evaluate(() => window.version);

  before(async () => {
    folder = await mkdtemp(path.join(tmpdir(), "selfrag-app-"));
    await cp(inRepository("pkg/dist/app"), inSite(), { recursive: true });
    const rag = await SelfRag.open({ model: SMALL, preload: false });
    await rag.add({ name: "pay.txt", text: "Pay day is the last Friday of the month." });
    await mkdir(path.join(folder, "data"));
    await writeFile(path.join(folder, "data/handbook.selfrag"), (await rag.export()).stream());
    await rag.close();
    const libraries = [{ name: "Handbook", file: "data/handbook.selfrag", questions: [PAY_DAY] }];
    await writeFile(inSite("site.json"), JSON.stringify({ tiers: ["base", "small"], libraries }));
    await publish(1);

    await startServer();
    await startBrowser();
    await app.page.goto(url);
  });

  after(async () => {
    await context?.close();
    await server?.close();
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  });

  test("offers only the tiers that its site has, and can be installed", async () => {
    await app.page.getByRole("radio").first().waitFor();
    assert.equal(await app.page.getByRole("radio").count(), 1);
    await app.download();
    await app.opened("Handbook");
    await app.show("Status");
    await app.page.locator("dd", { hasText: /^Ready$/ }).waitFor();
    const devtools = await context.newCDPSession(app.page);
    const { installabilityErrors } = await devtools.send("Page.getInstallabilityErrors");
    assert.deepEqual(installabilityErrors, []);
  });

  test("after one visit, starts and answers with the network off and the server stopped", async () => {
    await server.close();
    await startBrowser({ offline: true });
    await assert.rejects(fetch(url));
    await app.page.goto(`${url}?from=launcher`);
    await app.button(PAY_DAY).click();
    assert.match(await textOf(await app.answerTo(PAY_DAY), ".sentence blockquote"), /last Friday/);

    // The first visit used no importer, so this one comes from the service worker too.
    await app.drop({ name: "pier.html", text: "<p>The ferry leaves from the north pier.</p>" });
    await app.allAdded();
    await app.reload();
    const turn = await app.ask("Where does the ferry leave from?");
    assert.match(await textOf(turn, ".sentence blockquote"), /north pier/);
    assert.ok(await app.page.evaluate(() => crossOriginIsolated), "so that it gets threads");
  });

  test("keeps the old version when a new one is only half uploaded", async () => {
    await context.setOffline(false);
    await startServer();
    requests.length = 0;
    await publish(2);
    await writeFile(inSite("app.js"), "throw new Error('cut short");
    assert.equal(await fetchUpdate(), "redundant");
    await app.reload();
    assert.equal(await version(), 1);
  });

  test("updates every tab when told to, and keeps the model and the documents", async () => {
    const other = driveApp(await context.newPage());
    await other.page.goto(url);
    await other.ready();
    await cp(inRepository("pkg/dist/app/app.js"), inSite("app.js"));
    await publish(3);
    // The browser's own look after that load may still be failing on the broken version.
    await fetchUpdate();
    assert.equal(await fetchUpdate(), "installed");
    await app.button("Update").waitFor();
    assert.equal(await version(), 1);

    const reloads = [app, other].map(({ page }) => page.waitForEvent("load"));
    await app.button("Update").click();
    await Promise.all(reloads);
    for (const { page, ready } of [app, other]) {
      await ready();
      assert.equal(await version(page), 3);
    }
    await other.page.close();
    assert.ok(requests.includes("/sub/app.js"));
    assert.deepEqual(
      requests.filter((it) => /\.(bin|wasm)$/.test(it)),
      [],
    );

    await server.close();
    await context.setOffline(true);
    await app.reload();
    const turn = await app.ask("Where does the ferry leave from?");
    assert.match(await textOf(turn, ".sentence blockquote"), /north pier/);
    assert.deepEqual(app.complaints, []);
  });
});
