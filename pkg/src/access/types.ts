import type { Filter, Identity } from "../types.js";

/** What a source finds. A long text is cut into passages. */
export interface SourceResult {
  text: string;
  /** The document's name or URL. The default is the source's name. */
  source?: string;
  title?: string;
  heading?: string;
  page?: number;
  /** The default is the SHA-256 of `text`. */
  version?: string;
}

export interface SourceContext {
  /** How many results are wanted. */
  k: number;
  identity: Pick<Identity, "sub" | "claims">;
  /** From `credentials`, for this source's domain. */
  token?: string;
  /** The caller's filter on documents and metadata. */
  filter: Omit<Filter, "domain">;
  signal: AbortSignal;
}

interface Named {
  /** Becomes the `origin` of its citations. */
  name: string;
  /** Ask it only when nothing nearer answers. */
  fallback?: boolean;
  /** The default is 5,000. */
  timeoutMs?: number;
  /** If false, no token is asked for. */
  credentials?: boolean;
}

interface InOneDomain extends Named {
  /** What a policy and a token call it. The default is its name. */
  domain?: string;
}

export interface FunctionSource extends InOneDomain {
  type?: undefined;
  search(query: string, context: SourceContext): SourceResult[] | Promise<SourceResult[]>;
}

export interface HttpSource extends InOneDomain {
  type: "http";
  /** `{query}` and `{k}` in its query string are filled in. */
  url: string;
  /** If given, it is posted as JSON, with the values "{query}" and "{k}" filled in. */
  body?: unknown;
  headers?: Record<string, string>;
  /** The dotted path to the list of results. The default is the reply itself, or its `results`. */
  results?: string;
  /** The dotted path to each field within a result. The default is the field's own name. */
  fields?: Partial<Record<keyof SourceResult, string>>;
}

export interface ServerSource extends InOneDomain {
  type: "selfrag";
  url: string;
}

/** A database that `selfrag index --to` has filled. It needs Node or Deno. */
export interface PostgresSource extends Named {
  type: "postgres";
  url: string;
}

export type Source = FunctionSource | HttpSource | ServerSource | PostgresSource;

export interface CredentialRequest {
  source: string;
  domain: string;
  identity: Identity;
  signal: AbortSignal;
}

export interface Credential {
  token: string;
  /** In seconds. The default is 60. */
  expiresIn?: number;
}

/** OAuth 2.0 token exchange (RFC 8693), with the source as audience and its domain as scope. */
export interface TokenExchange {
  tokenEndpoint: string;
  clientId?: string;
  clientSecret?: string;
}

export interface PolicyOptions {
  /** Cedar policies. */
  text: string;
  /** Facts about this machine or deployment, as `context.posture`. */
  posture?: Record<string, unknown>;
}

export interface AuditOptions {
  /** A file to append to, under Node and Deno; or a function that keeps whole lines or throws. */
  to: string | ((lines: string) => unknown);
  /** For a function: the last line that it holds, from which the chain goes on. */
  lastLine?: string;
  /** Record questions and queries as text, and not as hashes alone. */
  withText?: boolean;
}

export interface AccessOptions {
  /** Asked beside the library. With none, nothing leaves the device. */
  sources?: Source[];
  /** The default is `{ sub: "anonymous" }`. */
  identity?: Identity;
  credentials?:
    | ((request: CredentialRequest) => Credential | undefined | Promise<Credential | undefined>)
    | TokenExchange;
  /** Cedar policies. With them, every domain is denied unless one permits it. */
  policy?: string | PolicyOptions;
  audit?: AuditOptions["to"] | AuditOptions;
}
