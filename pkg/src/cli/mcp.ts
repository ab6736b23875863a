/** `selfrag mcp`. It ends when its client closes standard input. */
import { once } from "node:events";
import { Writable } from "node:stream";
import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { asSelfRagError, invalid } from "../error";
import type { Progress, SelfRag } from "../index";
import { createMcpServer, type Peer } from "../mcp/server";
import { Refusal } from "../service/refusal";
import { Service } from "../service/service";
import { libraryOrDatabase } from "./database";
import type { DocumentOptions } from "./documents";
import { say, showProgress, VERBS } from "./progress";
import { ServedDocuments } from "./served";

/** A first download may take any time, and the client can cancel. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;

export async function mcpCommand(options: DocumentOptions & { watch?: boolean }): Promise<never> {
  const { model, threads, docs } = options;
  if (!docs && !options.library)
    throw invalid("There are no documents. Give --docs PATH or --library FILE.");
  const { library, sources } = libraryOrDatabase(options.library);
  // All that is quick to refuse is refused now, and the rest is told in answer to a call.
  let documents = docs ? undefined : await ServedDocuments.read({ ...options, library });
  const stop = new AbortController();
  let loading: string | undefined;

  function note({ stage, name, done, total }: Progress): void {
    loading =
      done < total ? `${VERBS[stage]} ${name}: ${Math.floor((100 * done) / total)}%` : undefined;
  }

  function onProgress(progress: Progress): void {
    showProgress(progress);
    note(progress);
  }

  async function open(): Promise<SelfRag> {
    const how = { model, threads, signal: stop.signal, onProgress };
    documents ??= await ServedDocuments.read(
      { ...options, ...how },
      { signal: stop.signal, onProgress: note },
    );
    // An assistant starts every server that it knows, so the generator waits for a question.
    return documents.open({ ...how, sources, preload: false });
  }

  const service = new Service(
    { sources, timeoutMs: NO_TIMEOUT_MS },
    () => open().finally(() => (loading = undefined)),
    () => documents?.isIndexing ?? false,
  );
  const peer: Peer = {
    arrive: (left) => ({ route: "mcp", time: Date.now(), left }),
    // The client is the user's own, and the one place where they will see the cause.
    explain: (error) => (error instanceof Refusal ? error : asSelfRagError(error)),
    loading: () => loading,
  };
  const ended = Promise.race([
    once(process.stdin, "end"),
    ...["SIGINT", "SIGTERM"].map((name) => once(process, name)),
  ]);
  const transport = new StdioServerTransport(process.stdin, claimOutput());
  const connection = serveStdio(() => createMcpServer(service, peer), { transport });
  // Each call tries again, and tells of the failure itself.
  service
    .rag()
    .catch((error) => stop.signal.aborted || say(`selfrag: ${peer.explain(error).message}`));

  await ended;
  stop.abort();
  await connection.close();
  await service.close();
  await documents?.close();
  process.exit();
}

/** A reader of some file format may print a warning, which a client would take for a message. */
function claimOutput(): Writable {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  return new Writable({ write: (chunk, _, done) => void write(chunk, done) });
}
