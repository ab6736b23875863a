/** Any search API that answers in JSON. */
import { invalid } from "../../error";
import { fetchJson } from "../fetch-json";
import type { HttpSource } from "../types";
import type { Query, Visit } from "./connector";

const FIELDS = ["text", "source", "title", "heading", "page", "version"] as const;

export function checkHttp({ name, url, body }: HttpSource): void {
  const [path = "", parameters = ""] = url.split(/\?(.*)/s);
  const hasQuery = parameters.includes("{query}") || JSON.stringify(body)?.includes('"{query}"');
  if (!hasQuery || path.includes("{")) {
    throw invalid(`The source "${name}" needs {query} after the ? of its URL, or in its body.`);
  }
}

export function authorization(token?: string): Record<string, string> {
  return token ? { authorization: `Bearer ${token}` } : {};
}

export async function searchHttp(
  source: HttpSource,
  { text, count }: Query,
  { filter, token, signal }: Visit,
): Promise<unknown> {
  // It cannot be told of a filter, so nothing that it finds is known to pass.
  if (filter.document !== undefined || Object.keys(filter.metadata ?? {}).length > 0) return [];
  const values = new Map<unknown, string | number>([
    ["{query}", text.toWellFormed()],
    ["{k}", count],
  ]);
  const url = source.url.replace(/\{(query|k)\}/g, (it) =>
    encodeURIComponent(values.get(it) ?? ""),
  );
  const body = JSON.stringify(source.body, (_, value) => values.get(value) ?? value);
  const type: Record<string, string> = body ? { "content-type": "application/json" } : {};
  const headers = {
    accept: "application/json",
    ...type,
    ...source.headers,
    ...authorization(token),
  };
  const reply = await fetchJson(url, { method: body ? "POST" : "GET", headers, body, signal });
  const results = Array.isArray(reply) ? reply : at(reply, source.results ?? "results");
  const toResult = (row: unknown) =>
    Object.fromEntries(FIELDS.map((field) => [field, at(row, source.fields?.[field] ?? field)]));
  return Array.isArray(results) ? results.slice(0, count).map(toResult) : results;
}

function at(value: unknown, path: string): unknown {
  return path.split(".").reduce((inner, key) => Object(inner)[key], value);
}
