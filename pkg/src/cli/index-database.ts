/** `index --to`: documents into PostgreSQL, for any number of servers to read. */
import { hostname } from "node:os";
import path from "node:path";
import { isPostgresUrl } from "../access/sources/connect";
import { toInput, toModel } from "../client/input";
import { Connection } from "../connection";
import { sha256 } from "../engine/http";
import { folderLabels, foldersIn } from "../engine/library/folders";
import { domainOf, hasAll } from "../engine/library/records";
import { invalid } from "../error";
import { Writer } from "../node/postgres/writer";
import type { AddOptions } from "../types";
import { isWebUrl } from "../url";
import { type Finder, isBehind, type Listing } from "./folders/find";
import { describeCounts, listSome, nameOutdated } from "./folders/report";
import { sync, type SyncOptions, type Target } from "./folders/sync";
import type { ModelOptions } from "./open";
import { say, showProgress } from "./progress";

export async function writeDatabase(
  finder: Finder,
  url: string,
  { model, threads, prune, watch }: ModelOptions & { prune?: boolean; watch?: boolean },
  syncing: SyncOptions,
) {
  if (!isPostgresUrl(url) || !URL.canParse(url)) throw invalid("--to takes a postgres:// URL.");
  const writer = new Writer(url, await originOf(finder));
  const engine = new Connection(undefined, showProgress);

  async function add(file: Blob, options: AddOptions) {
    const { id = "", domain = domainOf(id), folders = foldersIn(id), signal, onProgress } = options;
    const [kept, labels] = [await writer.document(id), await folderLabels(folders)];
    const isCurrent = kept?.domain === domain && hasAll(kept.labels, labels) && !kept.outdated;
    const held = isCurrent ? kept.version : undefined;
    const addition = { input: await toInput(file, id), id, domain, labels, held };
    const prepared = await engine.call("prepare", addition, { signal, onNotice: onProgress });
    if (prepared) await writer.put(prepared);
    else if (kept && !kept.isOwn) await writer.adopt(kept);
    const { hash: version = held, unread } = prepared?.document ?? {};
    return { unchanged: !prepared, version, unread };
  }
  const target: Target = {
    add,
    remove: (id) => writer.remove(id),
    documents: async () => (await writer.documents()).map((it) => ({ ...it, source: it.id })),
    exclusively: (id, work) => writer.exclusively(id, work),
  };

  try {
    const settings = {
      ...toModel(model),
      library: {},
      backend: "auto",
      threads,
      preload: "none",
    } as const;
    await engine.call("open", settings, { signal: syncing.signal, onNotice: showProgress });
    await writer.prepare((await engine.call("model", false)).embedder);
    const listing = await finder.list();
    const counts = await sync(target, listing, { ...syncing, keepsOthers: !prune });
    say(`${describeCounts(counts)}.`);
    const held = await target.documents();
    nameOutdated(held);
    if (!prune && !watch) nameOthers(held, listing);
    return { listing, counts };
  } finally {
    engine.end();
    await writer.close();
  }
}

/** The same for each run on the same paths of one machine, and it tells nothing of them. */
function originOf({ paths, options }: Finder): Promise<string> {
  const places = paths.map((it) => (isWebUrl(it) ? it : path.resolve(it))).sort();
  return sha256(JSON.stringify([hostname(), options.baseUrl, places]));
}

/** These came from other paths, or from a release that did not record the paths. */
function nameOthers(held: { id: string }[], { documents, closed }: Listing): void {
  const own = new Set(documents.map(({ id }) => id));
  const isClosed = (id: string) => closed.some((it) => isBehind(id, it));
  const others = held.map(({ id }) => id).filter((id) => !own.has(id) && !isClosed(id));
  if (others.length > 0)
    say(`Not among these files, and kept unless you give --prune: ${listSome(others)}`);
}
