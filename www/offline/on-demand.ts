/** The app's large files that few need, such as OCR. Each is kept from its first use on. */

export interface OnDemandFile {
  url: string;
  integrity: string;
  revision: string;
  bytes: number;
}

const ROOT = new URL(".", location.href).href;
const open = () => caches.open(`selfrag-on-demand ${ROOT}`);
const keyOf = ({ url, revision }: OnDemandFile) => new URL(`${url}?${revision}`, ROOT).href;
const withoutQuery = (url: string) => url.replace(/[?#].*/, "");

export class OnDemand {
  constructor(private readonly files: OnDemandFile[]) {}

  find(url: string): OnDemandFile | undefined {
    return this.files.find((it) => withoutQuery(keyOf(it)) === withoutQuery(url));
  }

  async get(file: OnDemandFile): Promise<Response> {
    const cache = await open();
    const kept = await cache.match(keyOf(file));
    if (kept) return kept;
    const { integrity } = file;
    const response = await fetch(new URL(file.url, ROOT), { integrity, cache: "no-cache" });
    // With no room to keep it, it still serves now.
    await cache.put(keyOf(file), response.clone()).catch(() => undefined);
    return response;
  }

  async missing(): Promise<OnDemandFile[]> {
    const kept = await keptKeys();
    return this.files.filter((it) => !kept.includes(keyOf(it)));
  }

  /** Fetches the new version of what was kept, so that it works offline after an update too. */
  async renew(): Promise<void> {
    const kept = (await keptKeys()).map(withoutQuery);
    // A script's name changes with its contents, so one that has no successor stands for them all.
    const hasLostScript = kept.some((url) => url.endsWith(".js") && !this.find(url));
    const wasUsed = (file: OnDemandFile) =>
      kept.includes(withoutQuery(keyOf(file))) || (hasLostScript && file.url.endsWith(".js"));
    for (const file of (await this.missing()).filter(wasUsed)) await this.get(file);
  }

  async prune(): Promise<void> {
    const [cache, wanted] = [await open(), this.files.map(keyOf)];
    for (const key of await keptKeys()) if (!wanted.includes(key)) await cache.delete(key);
  }
}

async function keptKeys(): Promise<string[]> {
  return (await (await open()).keys()).map(({ url }) => url);
}
