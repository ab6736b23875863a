/** A worker must start from the page's own origin, but may then import from another. */
import { hasWebScheme } from "../url";

// Apart from its uses, so that a site's bundler does not take them for files to copy.
const here = import.meta.url;

export function isForeign(): boolean {
  return hasWebScheme(here) && new URL(here).origin !== self.origin;
}

export function foreignWorker(script: string): Worker {
  const source = `import ${JSON.stringify(new URL(script, here).href)};`;
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  return new Worker(url, { type: "module" });
}
