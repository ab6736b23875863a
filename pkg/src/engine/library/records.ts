/** Documents and filters, between the public form and the library's own. */
import { invalid } from "../../error";
import { IMPORTER_VERSION } from "../../importers/version";
import type { Added, AddOptions, DocumentInfo, Filter, Passage } from "../../types";

/** The `origin` of the library's own passages. */
export const LIBRARY = "library";
const MAX_METADATA_CHARS = 10_000;
const MAX_TITLE_CHARS = 200;

export interface Stored {
  id: string;
  source: string;
  title: string;
  domain: string;
  metadata: string;
  labels: string[];
  hash: string;
  /** The version of the importer that read it. A database keeps it too, and 1 for older rows. */
  importer: number;
  /** Kept so that adding the same file again reports the same. */
  unread: Added["unread"];
  /** A digest of the path that it was added from, if that is what names it. */
  location?: string;
}

/** A document with its number of passages. */
export type Listed = [Stored, number];

export function describe(
  { name, hash }: { name: string; hash: string },
  options: AddOptions & { labels?: string[] },
): Stored {
  const { id = name, domain = domainOf(name), metadata = {} } = options;
  const json = JSON.stringify(metadata, (_, it) => (typeof it === "bigint" ? String(it) : it));
  if (!json.startsWith("{")) throw invalid("metadata is not an object. Give { key: value }.");
  if (json.length > MAX_METADATA_CHARS) {
    throw invalid(`metadata is over the limit of ${MAX_METADATA_CHARS} characters as JSON.`);
  }
  if (typeof id !== "string" || !id) throw invalid("The document's id is empty or not a string.");
  const labels = labelsOf(JSON.parse(json))
    .flat()
    .concat(options.labels ?? []);
  const reading = { hash, importer: IMPORTER_VERSION, unread: [] };
  return { id, source: name, title: titleOf(name), domain, metadata: json, labels, ...reading };
}

/** For a document that states none. */
export function titleOf(name: string): string {
  return name.replace(/.*\/(?=.)/, "").replace(/\.\w{1,8}$/, "");
}

export function titled<T extends { title: string }>(document: T, title = document.title): T {
  return { ...document, title: [...title].slice(0, MAX_TITLE_CHARS).join("") };
}

/** Reading an archive adds the labels of its own folders, so what is held may have more. */
export function isSame(held: Stored, given: Stored): boolean {
  const keys = ["hash", "source", "domain", "metadata"] as const;
  return keys.every((key) => held[key] === given[key]) && hasAll(held.labels, given.labels);
}

export function hasAll(held: string[], labels: string[]): boolean {
  return labels.every((label) => held.includes(label));
}

export function toInfo([document, passages]: Listed): DocumentInfo {
  const { id, source, title, domain, metadata, hash: version, importer, unread = [] } = document;
  const reading = { version, outdated: importer < IMPORTER_VERSION, unread };
  return { id, source, title, domain, metadata: JSON.parse(metadata), passages, ...reading };
}

/** A passage has other fields too, for the loop alone. */
export function toPublic(passage: Passage): Passage {
  const isPublic = ([name]: [string, unknown]) =>
    ![
      "breaks",
      "stretches",
      "table",
      "day",
      "may_be_page",
      "ranking",
      "is_named",
      "known_as",
    ].includes(name);
  const shown = Object.fromEntries(Object.entries(passage).filter(isPublic)) as Passage;
  const { stretches = [] } = passage as { stretches?: { form: string }[] };
  return stretches.some(({ form }) => form === "Row") ? { ...shown, row: true } : shown;
}

export interface Scope {
  documents: string[] | null;
  domains: string[] | null;
  /** A document needs a label from each list. */
  labels: string[][];
  /** And none of these. */
  barred: string[];
}

export function toScope(filter: Filter = {}, barred: string[] = []): Scope {
  const { document, domain, metadata = {}, ...unknown } = filter;
  // A misspelled field would otherwise let everything through.
  for (const field of Object.keys(unknown)) {
    throw invalid(`A filter has no "${field}". Give document, domain or metadata.`);
  }
  const list = (values?: string | string[]) => (values === undefined ? null : [values].flat());
  return { documents: list(document), domains: list(domain), labels: labelsOf(metadata), barred };
}

function labelsOf(metadata: Record<string, unknown>): string[][] {
  const entries = Object.entries(metadata);
  return entries.map(([key, values]) => [values].flat().map((it) => JSON.stringify([key, it])));
}

export function domainOf(name: string): string {
  return /^([^/:]+)\//.exec(name)?.[1] ?? "default";
}
