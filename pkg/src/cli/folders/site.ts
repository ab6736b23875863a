/** What a site's generator writes beside the pages that a visitor should be sent to. */
import { readFile } from "node:fs/promises";
import { Parser } from "htmlparser2";

const FURNITURE =
  /\.([cm]?js|css|map|json|xml|xsl|rss|atom|webmanifest|wasm|bin|gz|br|inv|svg|png|jpe?g|gif|webp|avif|ico|woff2?|[ot]tf|eot|mp[34]|webm)$|(^|\/)(404(\/index)?\.html|(robots|humans|ads|llms|llms-full)\.txt|_headers|_redirects|CNAME)$|(^|\/)_sources\/|\/[^/]*(licen[cs]e|ofl)[^/]*\.txt$/i;
/** A page that waits longer has something to say first, or signs its reader out. */
const LONGEST_REDIRECT_SECONDS = 10;
const MOST = 0.9;
/** So many other pages, of which none is in the largest, show that it is no copy of them. */
const SAMPLED_PAGES = 10;

export const isPage = (name: string) => /\.x?html?$/i.test(name);
export const isFurniture = (relative: string) => FURNITURE.test(relative);

export interface Tag {
  name: string;
  attributes: Record<string, string | undefined>;
}

/** Those that a browser with scripts acts on. */
export function tagsOf(html: Uint8Array): Tag[] {
  const tags: Tag[] = [];
  let isInert = false;
  new Parser({
    onopentag(name, attributes) {
      isInert ||= name === "noscript";
      if (!isInert) tags.push({ name, attributes });
    },
    onclosetag: (name) => (isInert &&= name !== "noscript"),
  }).end(new TextDecoder().decode(html));
  return tags;
}

export function kindOfPage(head: Uint8Array): "redirect" | "unlisted" | undefined {
  const metas = tagsOf(head).filter(({ name }) => name === "meta");
  const contentOf = (key: string, value: string) =>
    metas.find(({ attributes }) => attributes[key]?.toLowerCase() === value)?.attributes.content;
  const [, seconds] =
    /^\s*([\d.]+)\s*[;,]\s*\S/.exec(contentOf("http-equiv", "refresh") ?? "") ?? [];
  if (Number(seconds) <= LONGEST_REDIRECT_SECONDS) return "redirect";
  return /\b(noindex|none)\b/i.test(contentOf("name", "robots") ?? "") ? "unlisted" : undefined;
}

/** The page, if there is one, that only joins the others end to end, for printing. */
export async function findPrintPage<Page extends { location: string; size: number }>(
  pages: Page[],
): Promise<Page | undefined> {
  const [largest, ...others] = pages.toSorted((a, b) => b.size - a.size);
  if (!largest || others.length < 2) return undefined;
  const whole = new Set(await paragraphsOf(largest.location));
  const own = new Set(whole);
  let copies = 0;
  for (const [at, { location }] of others.entries()) {
    if (at === SAMPLED_PAGES && copies === 0) return undefined;
    const paragraphs = await paragraphsOf(location);
    const shared = paragraphs.filter((it) => whole.has(it));
    if (lengthOf(shared) <= MOST * lengthOf(paragraphs)) continue;
    // Another version of a page is no join of several.
    if (lengthOf(shared) > MOST * lengthOf(whole)) continue;
    copies++;
    for (const it of shared) own.delete(it);
  }
  return copies > 1 && lengthOf(own) < (1 - MOST) * lengthOf(whole) ? largest : undefined;
}

/** What cannot be read has none here, and is reported when it is added. */
async function paragraphsOf(location: string): Promise<string[]> {
  const { importDocument } = await import("../../importers");
  const read = async () => importDocument({ name: "page.html", bytes: await readFile(location) });
  const { blocks } = await read().catch(() => ({ blocks: [] }));
  return blocks.filter(({ kind }) => kind !== "heading").map(({ text }) => text);
}

function lengthOf(texts: Iterable<string>): number {
  return [...texts].reduce((sum, { length }) => sum + length, 0);
}
