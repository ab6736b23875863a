/** Turns what the caller configured into connectors. */
import { host } from "#host";
import { LIBRARY } from "../../engine/library/records";
import { invalid } from "../../error";
import { isWebUrl } from "../../url";
import { fetchJson } from "../fetch-json";
import type { PostgresSource, ServerSource, Source } from "../types";
import type { Connector, Query, Visit } from "./connector";
import { authorization, checkHttp, searchHttp } from "./http";
import { toResults } from "./results";

const MAX_TIMEOUT_MS = 600_000;

export function checkSources(sources: Source[]): void {
  if (!Array.isArray(sources)) throw invalid("sources is not a list.");
  const names = new Set([LIBRARY]);
  for (const source of sources) {
    const { name, timeoutMs = 1 } = Object(source) as Source;
    if (typeof name !== "string" || !name || names.has(name)) {
      throw invalid(`Each source needs a name of its own, other than "${LIBRARY}".`);
    }
    names.add(name);
    const refuse = (what: string) => invalid(`The source "${name}" ${what}.`);
    if (!(timeoutMs > 0 && timeoutMs <= MAX_TIMEOUT_MS)) {
      throw refuse(`needs a timeoutMs from 1 to ${MAX_TIMEOUT_MS}`);
    }
    if (source.type === "postgres") {
      if (!host.openPostgres) throw refuse("is PostgreSQL, which needs Node or Deno");
      if (!isPostgresUrl(source.url)) throw refuse("needs a postgres:// URL");
    } else if (source.type === "http" || source.type === "selfrag") {
      if (!isWebUrl(source.url)) throw refuse("needs an http(s) URL");
      if (new URL(source.url).password) throw refuse("has a password in its URL. Use credentials");
      if (source.type === "http") checkHttp(source);
    } else if (source.type !== undefined || typeof source.search !== "function") {
      throw refuse("needs a search function, or the type http, selfrag or postgres");
    }
  }
}

export function isPostgresUrl(url: unknown): boolean {
  return typeof url === "string" && /^postgres(ql)?:\/\//.test(url);
}

/** A source that lies in one domain. */
export function connect(source: Exclude<Source, PostgresSource>): Connector {
  const { name, domain = name } = source;
  function ask(queries: Query[], visit: Visit): Promise<unknown[]> {
    if (source.type === "selfrag") return searchServer(source, queries, visit);
    const { identity, token, filter, signal } = visit;
    const context = {
      identity: { sub: identity.sub, claims: identity.claims },
      token,
      filter,
      signal,
    };
    const askOne = async (query: Query) =>
      source.type === "http"
        ? searchHttp(source, query, visit)
        : source.search(query.text, { ...context, k: query.count });
    return Promise.all(queries.map(askOne));
  }
  return {
    domains: async () => [domain],
    async search(queries, visit) {
      const lists = await ask(queries, visit);
      return Promise.all(
        queries.map(({ count }, at) => toResults(lists[at], count, { name, domain })),
      );
    },
  };
}

async function searchServer(
  { url }: ServerSource,
  queries: Query[],
  { filter, token, signal }: Visit,
): Promise<unknown[]> {
  const reply = await fetchJson(url.replace(/\/?$/, "/v1/search"), {
    method: "POST",
    headers: { "content-type": "application/json", ...authorization(token) },
    body: JSON.stringify(queries.map(({ text, count }) => ({ query: text, k: count, filter }))),
    signal,
  });
  return Array.isArray(reply) ? reply.map((result) => result?.passages) : [];
}
