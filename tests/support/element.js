import assert from "node:assert/strict";
import { cp } from "node:fs/promises";
import { cli } from "./node.js";
import { inRepository, SMALL } from "./paths.js";

export const SITE = inRepository("tests/fixtures/site");

/** Copies the fixture's site to `folder`, and bundles the element into its `ask`. */
export async function buildSite(folder) {
  await cp(SITE, folder, { recursive: true });
  const options = ["--docs", folder, "--out", `${folder}/ask`, "--model", SMALL];
  const result = await cli(["bundle", "element", ...options]);
  assert.equal(result.status, 0, result.stderr);
  return result;
}

export const part = (within, name) => within.locator(`[part~=${name}]`);

export async function submit(box, question) {
  await part(box, "input").fill(question);
  await part(box, "input").press("Enter");
}

/** Asks as a first visitor does, and gives the answer's text. */
export async function askFirst(box, question) {
  await submit(box, question);
  await part(box, "accept").click();
  return part(box, "text").first().textContent();
}

/** A page with patience for a loaded machine, and the errors that it has logged. */
export async function openPage(browser, options) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(90_000);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  return { page, errors };
}
