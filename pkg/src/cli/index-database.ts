/** `index --to`: documents into PostgreSQL, for any number of servers to read. */
import { isPostgresUrl } from "../access/sources/connect";
import { Connection } from "../client/connection";
import { toInput, toModel } from "../client/input";
import { domainOf } from "../engine/library/records";
import { invalid } from "../error";
import { Writer } from "../node/postgres/writer";
import type { AddOptions } from "../types";
import { addDocuments, type Found } from "./documents";
import type { ModelOptions } from "./open";
import { say, showProgress } from "./progress";

export async function writeDatabase(
  documents: Found[],
  url: string,
  { model, threads, prune }: ModelOptions & { prune?: boolean },
): Promise<void> {
  if (!isPostgresUrl(url) || !URL.canParse(url)) throw invalid("--to takes a postgres:// URL.");
  const [writer, engine] = [new Writer(url), new Connection(undefined, showProgress)];

  const add = (file: Blob | URL, { id = "", domain = domainOf(id), onProgress }: AddOptions) =>
    writer.exclusively(id, async () => {
      const kept = await writer.document(id);
      const held = kept?.domain === domain && !kept.outdated ? kept.version : undefined;
      const addition = { input: await toInput(file, id), id, domain, held };
      const prepared = await engine.call("prepare", addition, { onNotice: onProgress });
      if (prepared) await writer.put(prepared);
      return { unchanged: !prepared };
    });

  try {
    const settings = {
      ...toModel(model),
      library: {},
      backend: "auto",
      threads,
      preload: "none",
    } as const;
    await engine.call("open", settings, { onNotice: showProgress });
    await writer.prepare((await engine.call("model", false)).embedder);
    const { added, unchanged, skipped } = await addDocuments({ add }, documents);
    const wanted = new Set(documents.map(({ id }) => id));
    const gone = prune ? (await writer.documents()).filter(({ id }) => !wanted.has(id)) : [];
    for (const { id } of gone) await writer.remove(id);
    say(`${added} indexed, ${unchanged} unchanged, ${gone.length} dropped, ${skipped} skipped.`);
  } finally {
    engine.end();
    await writer.close();
  }
}
