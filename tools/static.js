import { createServer } from "node:http";
import sirv from "sirv";

/** What lets a page share memory between threads. */
export const ISOLATION = {
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-embedder-policy": "require-corp",
};

/**
 * Serves folders on this machine only. `mounts` maps URL prefixes to folders, longest first.
 * `intercept` may answer a request itself, and then returns true.
 */
export async function serveFolders(mounts, { port = 0, headers = {}, intercept } = {}) {
  const handlers = Object.entries(mounts).map(([prefix, folder]) => ({
    prefix,
    handle: sirv(folder, { dev: true }),
  }));
  const server = createServer((request, response) => {
    response.setHeaders(new Map(Object.entries(headers)));
    if (intercept?.(request, response)) return;
    const mount = handlers.find(({ prefix }) => request.url.startsWith(prefix));
    if (!mount) return response.writeHead(404).end();
    request.url = request.url.slice(mount.prefix.length - 1);
    mount.handle(request, response);
  });
  await new Promise((resolve, reject) =>
    server.once("error", reject).listen(port, "localhost", resolve),
  );
  return {
    url: `http://localhost:${server.address().port}/`,
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
}
