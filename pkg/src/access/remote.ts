/** A source at work: under its time-out, and with its token. */
import { host } from "#host";
import { raceSignal } from "race-signal";
import { messageOf } from "../error";
import type { Lookup, Results } from "../lookup";
import type { Identity } from "../types";
import type { Credentials } from "./credentials";
import { connect } from "./sources/connect";
import { type Connector, isByPosition, type Query, type Visit } from "./sources/connector";
import type { Source } from "./types";

const DEFAULT_TIMEOUT_MS = 5000;
const MAX_ERROR_CHARS = 300;

export class Remote {
  readonly name: string;
  readonly isFallback: boolean;

  private constructor(
    private readonly source: Source,
    readonly connector: Connector,
    private readonly credentials?: Credentials,
  ) {
    this.name = source.name;
    this.isFallback = source.fallback ?? false;
  }

  /** A database's connections are shared, so they log in as `owner`, and not as each caller. */
  static async open(source: Source, given: Credentials, owner: Identity): Promise<Remote> {
    const credentials = source.credentials === false ? undefined : given;
    if (source.type !== "postgres") return new Remote(source, connect(source), credentials);
    const { name, url, timeoutMs = DEFAULT_TIMEOUT_MS } = source;
    const password = async () => {
      const signal = AbortSignal.timeout(timeoutMs);
      return credentials?.token({ source: name, domain: name, identity: owner, signal });
    };
    return new Remote(source, (await host.openPostgres?.(url, password)) as Connector);
  }

  takes(lookup: Lookup): boolean {
    if (isByPosition(lookup) && !this.connector.read) return false;
    if (lookup.origin) return lookup.origin === this.name;
    return this.isFallback === (lookup.kind === "fallback");
  }

  read(lookup: Lookup, visit: Visit): Promise<Results[]> {
    return this.#inTime(visit.signal, async (signal) => {
      const results = await this.connector.read?.(lookup, { ...visit, signal });
      return results ? [results] : [];
    });
  }

  domains(signal: AbortSignal): Promise<string[]> {
    return this.#inTime(signal, () => this.connector.domains());
  }

  search(queries: Query[], visit: Visit): Promise<Results[]> {
    return this.#inTime(visit.signal, async (signal) => {
      const {
        identity,
        domains: [domain = ""],
      } = visit;
      const request = { source: this.name, domain, identity, signal };
      for (let isRefused = false; ; isRefused = true) {
        const token = await this.credentials?.token(request, isRefused);
        try {
          return await this.connector.search(queries, { ...visit, token, signal });
        } catch (error) {
          // A token may be revoked before it expires.
          if (token && !isRefused && Object(error).status === 401) continue;
          const message = token ? messageOf(error).replaceAll(token, "[token]") : messageOf(error);
          // eslint-disable-next-line preserve-caught-error -- the cause may hold the token
          throw new Error(message.slice(0, MAX_ERROR_CHARS));
        }
      }
    });
  }

  async #inTime<T>(caller: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const { timeoutMs = DEFAULT_TIMEOUT_MS } = this.source;
    const late = new AbortController();
    const giveUp = () => late.abort(new Error(`it took more than ${timeoutMs} ms`));
    const [timer, signal] = [setTimeout(giveUp, timeoutMs), AbortSignal.any([caller, late.signal])];
    try {
      return await raceSignal(work(signal), signal);
    } finally {
      clearTimeout(timer);
    }
  }
}
