/** The lines that put the box on a page, wherever the site is served. */
import { readFile } from "node:fs/promises";
import path from "node:path";
import { pathOf } from "../../element/links";
import { exists } from "../../node/files";
import { isInside } from "../folders/exclude";
import { parseBase } from "../folders/find";
import { type Tag, tagsOf } from "../folders/site";

/** The page for what is not found is served at any depth, so its links start from the root. */
const TELLING_PAGES = ["index.html", "404.html"];

interface Options {
  docs?: string[];
  out: string;
  baseUrl?: string;
}

/** `root` is the path under which the site is served, with a slash at each end. */
export async function snippetFor({ docs = [], out, baseUrl }: Options) {
  const site = docs.find((folder) => isInside(path.relative(folder, out)));
  const folder = site
    ? path.relative(site, out).split(path.sep)
    : [path.basename(path.resolve(out))];
  const root = baseUrl ? parseBase(baseUrl).pathname : await findRoot(site ?? path.dirname(out));
  // Unless it is told, the element takes the folder above its own for the site's root.
  const base = folder.length > 1 && !baseUrl ? ` base="${root}"` : "";
  const script = root + pathOf([...folder, "element.js"].join("/")).slice(2);
  const lines = [
    `<script type="module" src="${script}"></script>`,
    `<selfrag-ask${base}></selfrag-ask>`,
  ];
  return { root, lines };
}

/** A generator that is told of a sub-path writes it into the pages. */
async function findRoot(site: string): Promise<string> {
  for (const page of TELLING_PAGES) {
    const html = await readFile(path.join(site, page)).catch(() => new Uint8Array());
    for (const tag of tagsOf(html)) {
      const root = await rootIn(tag, site, page);
      if (root) return root;
    }
  }
  return "/";
}

async function rootIn({ name, attributes }: Tag, site: string, page: string) {
  const { rel, href, src } = attributes;
  const link = href ?? src ?? "";
  const isWhole = URL.canParse(link);
  if (!isWhole && !/^\/(?!\/)/.test(link)) return undefined;
  const { pathname } = new URL(link, "https://site.invalid");
  if (name === "base" || (rel === "canonical" && page === "index.html")) {
    return pathname.replace(/\/?(index\.html)?$/, "/");
  }
  if (isWhole || (name !== "script" && name !== "link")) return undefined;
  // /docs/assets/app.js is the folder's assets/app.js, so the folder is /docs/.
  const parts = pathname.split("/");
  for (let at = 1; at < parts.length && parts.at(-1); at++) {
    if (await exists(path.join(site, ...parts.slice(at))))
      return `${parts.slice(0, at).join("/")}/`;
  }
  return undefined;
}
