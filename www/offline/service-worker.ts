/** Keeps one whole version of the app. The models are in the package's own cache, untouched. */
import { clientsClaim } from "workbox-core";
import { addPlugins, precacheAndRoute, type PrecacheEntry } from "workbox-precaching";

/** Every file with its hash, from the build. A version installs only if all of them match. */
declare const FILES: PrecacheEntry[];
declare const skipWaiting: () => Promise<void>;

addPlugins([
  {
    // These isolate the page, and so give it threads, on a host that cannot set headers.
    async handlerWillRespond({ response }) {
      const headers = new Headers(response.headers);
      headers.set("cross-origin-opener-policy", "same-origin");
      headers.set("cross-origin-embedder-policy", "require-corp");
      return new Response(response.body, { status: response.status, headers });
    },
  },
]);
precacheAndRoute(FILES, { ignoreURLParametersMatching: [/./] });
clientsClaim();

addEventListener("message", ({ data }) => {
  if (data?.type === "SKIP_WAITING") void skipWaiting();
});
