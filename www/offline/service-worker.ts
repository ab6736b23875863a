/** Keeps one whole version of the app. The models are in the package's own cache, untouched. */
import { clientsClaim } from "workbox-core";
import { addPlugins, precacheAndRoute, type PrecacheEntry } from "workbox-precaching";
import { OnDemand, type OnDemandFile } from "./on-demand";

/** Every file with its hash, from the build. A version installs only if all of the first match. */
declare const FILES: PrecacheEntry[];
declare const ON_DEMAND: OnDemandFile[];
declare const skipWaiting: () => Promise<void>;

/** TypeScript knows these only in a worker's library. */
interface WorkerEvent extends MessageEvent {
  request: Request;
  respondWith(response: Promise<Response>): void;
  waitUntil(work: Promise<unknown>): void;
}

function on(type: string, listener: (event: WorkerEvent) => unknown): void {
  addEventListener(type, (event) => listener(event as WorkerEvent));
}

/** These isolate the page, and so give it threads, on a host that cannot set headers. */
function isolated(response: Response): Response {
  const headers = new Headers(response.headers);
  headers.set("cross-origin-opener-policy", "same-origin");
  headers.set("cross-origin-embedder-policy", "require-corp");
  return new Response(response.body, { status: response.status, headers });
}

addPlugins([{ handlerWillRespond: async ({ response }) => isolated(response) }]);
precacheAndRoute(FILES, { ignoreURLParametersMatching: [/./] });
clientsClaim();

const onDemand = new OnDemand(ON_DEMAND);

on("install", (event) => event.waitUntil(onDemand.renew()));
on("activate", (event) => event.waitUntil(onDemand.prune()));
on("fetch", (event) => {
  const file = onDemand.find(event.request.url);
  if (file) event.respondWith(onDemand.get(file).then(isolated));
});
on("message", (event) => {
  const { data, ports } = event;
  if (data?.type === "SKIP_WAITING") void skipWaiting();
  if (data?.type === "MISSING") {
    event.waitUntil(onDemand.missing().then((files) => ports[0]?.postMessage(files)));
  }
});
