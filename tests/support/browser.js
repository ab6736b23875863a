import { readFileSync } from "node:fs";
import { serveFolders } from "../../tools/static.js";
import { inRepository } from "./paths.js";

export { launch } from "../../tools/chromium.js";

export const STRICT = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

/** The app, the package and the models, under a sub-path and a strict CSP. `blank` is an empty page. */
export async function serveSite({ intercept, headers } = {}) {
  const requests = [];
  const mounts = {
    "/sub/selfrag/": inRepository("pkg/dist/browser"),
    "/sub/models/": inRepository("site/models"),
    "/sub/": inRepository("pkg/dist/app"),
  };
  const { url, close } = await serveFolders(mounts, {
    headers: { "content-security-policy": STRICT, ...headers },
    intercept(request, response) {
      requests.push(request.url);
      if (request.url !== "/sub/blank") return intercept?.(request, response);
      response.writeHead(200, { "content-type": "text/html" });
      return response.end('<!doctype html><title>blank</title><link rel="icon" href="blank">');
    },
  });
  return { url: `${url}sub/`, requests, close };
}

/** A new page in `context`, with `SelfRag` as a global. */
export async function openBlank(context, site) {
  const page = await context.newPage();
  await page.goto(`${site.url}blank`);
  await page.evaluate(async () => {
    window.SelfRag = (await import("./selfrag/index.js")).SelfRag;
  });
  return page;
}

export const inDist = (url) =>
  readFileSync(inRepository("pkg/dist/browser", url.split("/").at(-1)));

/** Serves the worker with `source` run before it. */
export const beforeWorker =
  (source) =>
  ({ url }, response) =>
    url.endsWith("/worker.js") &&
    response
      .writeHead(200, { "content-type": "text/javascript" })
      .end(`{${source}};${inDist(url)}`);
