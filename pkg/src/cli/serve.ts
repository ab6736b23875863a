import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, BlockList, isIP } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { invalid, messageOf } from "../error";
import { handlerOf } from "../server/handler";
import type { HandlerOptions } from "../service/options";
import { Refusal } from "../service/refusal";
import { DEFAULT_TIMEOUT_MS, Service } from "../service/service";
import { libraryOrDatabase } from "./database";
import type { DocumentOptions } from "./documents";
import { print, say, showProgress } from "./progress";
import { readJson, readText } from "./rows";
import { ServedDocuments } from "./served";

/** What a finished response gets to reach a slow client. */
const FLUSH_MS = 2000;

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet("127.0.0.0", 8);
LOOPBACK.addAddress("::1", "ipv6");

type Passed = "issuer" | "audience" | "searchOnly" | "concurrency" | "queue";

interface Options extends DocumentOptions, Pick<HandlerOptions, Passed> {
  host: string;
  port: number;
  allowAnonymous?: boolean;
  watch?: boolean;
  sources?: string;
  policy?: string;
  posture?: string;
  jwks?: string;
  audit?: string;
  auditText?: boolean;
  origin?: string[];
}

export async function serveCommand(options: Options): Promise<void> {
  const { host, port, issuer, allowAnonymous } = options;
  if (!Number.isInteger(port) || port < 0 || port > 65_535)
    throw invalid("--port takes 0 to 65535.");
  const { address } = await lookup(host || "0.0.0.0").catch(() => {
    throw invalid(`--host is "${host}", which is no address of this machine.`);
  });
  const isPrivate = issuer === undefined && !allowAnonymous;
  if (isPrivate && !isLoopback(address)) {
    throw invalid(
      `On ${address} anyone could read every document. Give --issuer URL, or --allow-anonymous.`,
    );
  }
  const settings = await toHandlerOptions(options);
  const { library } = libraryOrDatabase(options.library);
  // Made first, so that a wrong setting is refused before any document is read.
  const service = new Service(
    settings,
    (it) => documents.open(it),
    () => documents.isIndexing,
  );
  const handler = handlerOf(service);
  const documents = await ServedDocuments.read({ ...options, library });

  const fetch = (request: Request) => {
    // A page can point its own name at this machine, and then count as the server's origin.
    const name = new URL(request.url).hostname.replace(/^\[|\]$/g, "");
    if (!isPrivate || name === host || name === "localhost" || isLoopback(name))
      return handler.fetch(request);
    const remedy = "Call it as localhost, or start it with --issuer or --allow-anonymous.";
    return Response.json(new Refusal(403, "forbidden_host", remedy), { status: 403 });
  };
  // The handler times the bodies that it reads. This ends the others, such as a refused request's.
  const limits = {
    requestTimeout: DEFAULT_TIMEOUT_MS + FLUSH_MS,
    connectionsCheckingInterval: 1000,
  };
  const server = createServer(limits, getRequestListener(fetch, { overrideGlobalObjects: false }));
  try {
    await handler.ready();
    await once(server.listen(port, address), "listening").catch((cause: unknown) => {
      throw invalid(`Cannot listen on port ${port}: ${messageOf(cause)}. Give another --port.`);
    });
    const bound = (server.address() as AddressInfo).port;
    const stop = Promise.race(["SIGINT", "SIGTERM"].map((name) => once(process, name)));
    print(`Listening on http://${isIP(address) === 6 ? `[${address}]` : address}:${bound}`);
    await stop;
    say("Finishing the requests that were accepted.");
  } finally {
    server.close();
    await handler.close().finally(() => documents.close());
    setTimeout(() => server.closeAllConnections(), FLUSH_MS).unref();
  }
}

function isLoopback(address: string): boolean {
  return isIP(address) > 0 && LOOPBACK.check(address, isIP(address) === 6 ? "ipv6" : "ipv4");
}

async function toHandlerOptions(options: Options): Promise<HandlerOptions> {
  const { model, threads, issuer, audience, searchOnly, concurrency, queue } = options;
  const { library, docs, policy, posture, jwks, audit } = options;
  if (!library && !docs && !options.sources) {
    throw invalid("There are no documents. Give --library FILE, --docs PATH or --sources FILE.");
  }
  if (posture !== undefined && policy === undefined) throw invalid("--posture needs --policy.");
  if (options.auditText && audit === undefined) throw invalid("--audit-text needs --audit.");
  const { sources = [], credentials } =
    options.sources === undefined ? {} : await readJson<HandlerOptions>(options.sources);
  const clientSecret = process.env.SELFRAG_CLIENT_SECRET;
  const { sources: database = [] } = libraryOrDatabase(library);
  return {
    ...{ model, threads, issuer, audience, searchOnly, concurrency, queue },
    origins: options.origin?.map((it) => it.replace(/\/$/, "")),
    jwks: jwks === undefined ? undefined : await readJson(jwks),
    sources: [...database, ...sources],
    credentials: credentials && { clientSecret, ...(credentials as { tokenEndpoint: string }) },
    policy:
      policy === undefined
        ? undefined
        : {
            text: await readText(policy),
            posture: posture === undefined ? {} : await readJson(posture),
          },
    audit: audit === undefined ? undefined : { to: audit, withText: options.auditText },
    onProgress: showProgress,
  };
}
