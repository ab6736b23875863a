/** One call's retrievals. Each is allowed by the policy, then recorded, and only then made. */
import type { Connection } from "../connection";
import { folderLabels } from "../engine/library/folders";
import { LIBRARY, type Scope, toScope } from "../engine/library/records";
import { aborted, messageOf, SelfRagError } from "../error";
import type { Allowed, Found, Guard, Lookup, Permit, Results } from "../lookup";
import type { Filter, Identity, Place, SourceFailure } from "../types";
import type { AuditLog } from "./audit";
import { inBatches } from "./batches";
import type { Decision, Policy } from "./policy";
import type { Remote } from "./remote";
import { isByPosition } from "./sources/connector";

interface Means {
  connection: Connection;
  remotes: Remote[];
  policy?: Policy;
  audit?: AuditLog;
}

export interface Purpose {
  call: "ask" | "search" | "verify" | "read";
  text: string;
  filter?: Filter;
  identity: Identity;
  signal: AbortSignal;
}

interface Model {
  tier: string;
  hash: string;
  embedder: string;
}

export interface Outcome {
  outcome: string;
  used: Place[];
}

/** Domains on which the same policies came to the same decision. */
type Ruling = Decision & { domains: string[] };

export class Inquiry {
  onFailure?: (failure: SourceFailure) => void;
  readonly #failures: SourceFailure[] = [];
  #hasHeard = false;

  private constructor(
    private readonly access: Means,
    private readonly purpose: Purpose,
    private readonly scope: Scope,
    private readonly model: Model,
    /** What each of its audit lines starts with. */
    private readonly heading: object,
  ) {}

  static async begin(access: Means, purpose: Purpose): Promise<Inquiry> {
    const { call, text, filter, identity, signal } = purpose;
    const scope = toScope(filter);
    const isGenerating = call === "ask" || call === "verify";
    const model = await access.connection.call("model", isGenerating, { signal });
    const heading = {
      request: crypto.randomUUID(),
      identity: { sub: identity.sub, iss: identity.claims?.iss },
      model: { tier: model.tier, hash: model.hash },
      call,
      question: await access.audit?.words(String(text)),
    };
    return new Inquiry(access, purpose, scope, model, heading);
  }

  /** For the engine's call, whose lookups come here. */
  get options() {
    return { signal: this.purpose.signal, lookUp: this.#lookUp };
  }

  async guard(): Promise<Guard> {
    const domains = allowed(this.#rule(LIBRARY, await this.#libraryDomains()));
    const hasSources = this.access.remotes.some((it) => !it.isFallback);
    const hasFallback = this.access.remotes.some((it) => it.isFallback);
    const { sub, claims } = this.purpose.identity;
    const identity = JSON.stringify([claims?.iss, sub]);
    return { identity, domains, barred: await this.#barred(LIBRARY), hasFallback, hasSources };
  }

  withFailures<T extends object>(result: T): T {
    return this.#failures.length > 0 ? { ...result, unavailable: this.#failures } : result;
  }

  async end({ outcome, used }: Outcome): Promise<void> {
    // "Not found" would say that the documents are silent, when none could be read.
    if (this.#failures.length > 0 && !this.#hasHeard) {
      const causes = this.#failures.map(({ origin, error }) => `${origin}: ${error}`).join("; ");
      const message = `No source answered (${causes}). Try again.`;
      throw new SelfRagError("source_unavailable", message);
    }
    await this.record([{ event: "end", outcome, used: used.filter((it) => it.hash).map(listed) }]);
  }

  async record(records: object[]): Promise<void> {
    await this.access.audit?.append(records.map((it) => ({ ...this.heading, ...it })));
  }

  /** Queries that come together go to a source together. */
  readonly #lookUp = (wanted: Lookup | Found): Promise<Permit> => {
    if (wanted.kind === "found") return this.#recordFound(wanted);
    if (wanted.kind === "search") return this.#permitSearch(wanted);
    return this.#permit([wanted]).then(([permit]) => permit as Permit);
  };

  readonly #permitSearch = inBatches((lookups: Lookup[]) => this.#permit(lookups));

  readonly #recordFound = inBatches(async (all: Found[]): Promise<Permit[]> => {
    const toRecord = async ({ text, places, rows }: Found) => {
      const query = await this.access.audit?.words(text);
      return { event: "found", query, passages: places.map(listed), rows };
    };
    await this.record(await Promise.all(all.map(toRecord)));
    return all.map(() => ({}));
  });

  /** `lookups` are all of one kind. */
  async #permit(lookups: Lookup[]): Promise<Permit[]> {
    const first = lookups[0] as Lookup;
    const hasFailed = ({ name }: Remote) => this.#failures.some(({ origin }) => origin === name);
    const remotes = this.access.remotes.filter((it) => it.takes(first) && !hasFailed(it));
    const isForLibrary = first.origin ? first.origin === LIBRARY : first.kind !== "fallback";
    const [library, bySource] = await Promise.all([
      isForLibrary ? this.#permitLibrary(lookups) : undefined,
      Promise.all(remotes.map((remote) => this.#askRemote(remote, lookups))),
    ]);
    const repliesTo = (at: number) =>
      remotes.flatMap(({ name }, source) => {
        const results = bySource[source]?.[at];
        return results ? [{ ...results, origin: name }] : [];
      });
    return lookups.map((_, at) => ({ library, replies: repliesTo(at) }));
  }

  #libraryDomains(): Promise<string[]> {
    return this.access.connection.call("domains", undefined);
  }

  async #permitLibrary(lookups: Lookup[]): Promise<Allowed | undefined> {
    const domains = await this.#authorise(LIBRARY, await this.#libraryDomains(), lookups);
    if (domains.length === 0) return undefined;
    this.#hasHeard = true;
    return { domains, barred: await this.#barred(LIBRARY) };
  }

  async #askRemote(remote: Remote, lookups: Lookup[]): Promise<Results[]> {
    const { connection } = this.access;
    const { identity, signal, filter: { document, metadata } = {} } = this.purpose;
    const origin = remote.name;
    const fail = async (cause: unknown): Promise<never[]> => {
      if (signal.aborted) throw aborted();
      const failure = { origin, error: messageOf(cause) };
      this.#failures.push(failure);
      this.onFailure?.(failure);
      await this.record([{ event: "failure", source: origin }]);
      return [];
    };
    const domains = await this.#authorise(
      origin,
      await remote.domains(signal).catch(fail),
      lookups,
    );
    if (domains.length === 0) return [];

    const { embedder } = this.model;
    const barred = await this.#barred(origin);
    const visit = { identity, domains, barred, filter: { document, metadata }, embedder, signal };
    const message = this.purpose.call === "ask" ? this.purpose.text : undefined;
    const toQuery = async ({ kind, text, count }: Lookup) => {
      const vector = remote.connector.needsVectors
        ? await connection.call("embed", text)
        : undefined;
      return { text, message, count, vector, isForEach: kind === "eachDocument" };
    };
    const first = lookups[0] as Lookup;
    const asking = isByPosition(first)
      ? remote.read(first, visit)
      : remote.search(await Promise.all(lookups.map(toQuery)), visit);
    const results = await asking.catch(fail);
    this.#hasHeard ||= results.length > 0;
    return results;
  }

  /** Gives the domains that may be read, once that is on record. */
  async #authorise(source: string, held: string[], lookups: Lookup[]): Promise<string[]> {
    const rulings = this.#rule(source, held);
    const queries = await Promise.all(lookups.map(({ text }) => this.access.audit?.words(text)));
    const folders = this.#deniedFolders(source);
    const permitted = { event: "retrieval", except: folders.length > 0 ? folders : undefined };
    const toRecords = ({ isAllowed, domains, policies }: Ruling) =>
      queries.map((query) => {
        return {
          ...(isAllowed ? permitted : { event: "denial" }),
          query,
          source,
          domains,
          policies,
        };
      });
    await this.record(rulings.flatMap(toRecords));
    return allowed(rulings);
  }

  #barred(source: string): Promise<string[]> {
    return folderLabels(this.#deniedFolders(source));
  }

  #deniedFolders(source: string): string[] {
    const circumstances = { identity: this.purpose.identity, model: this.model, source };
    return this.access.policy?.deniedByName(circumstances) ?? [];
  }

  #rule(source: string, held: string[]): Ruling[] {
    const { identity } = this.purpose;
    const judge = this.access.policy?.judge({ identity, model: this.model, source });
    const rulings = new Map<string, Ruling>();
    for (const domain of held.filter((it) => this.scope.domains?.includes(it) ?? true)) {
      const decision = judge?.(domain) ?? { isAllowed: true, policies: [] };
      const key = JSON.stringify(decision);
      if (!rulings.has(key)) rulings.set(key, { ...decision, domains: [] });
      rulings.get(key)?.domains.push(domain);
    }
    return [...rulings.values()];
  }
}

function allowed(rulings: Ruling[]): string[] {
  return rulings.flatMap(({ isAllowed, domains }) => (isAllowed ? domains : []));
}

function listed({ origin, domain, document, version, hash }: Place): object {
  return { source: origin, domain, document, version, hash };
}
