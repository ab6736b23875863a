/** Short-lived tokens, one for each identity and source. They are held in memory alone. */
import QuickLRU from "quick-lru";
import { invalid } from "../error";
import { isWebUrl } from "../url";
import { fetchJson } from "./fetch-json";
import type { AccessOptions, Credential, CredentialRequest, TokenExchange } from "./types";

const KEPT_TOKENS = 1000;
const DEFAULT_SECONDS = 60;
/** A token is renewed a little early, so that it does not expire on its way. */
const USED_SHARE = 0.9;
const ACCESS_TOKEN = "urn:ietf:params:oauth:token-type:access_token";
/** What RFC 6749 keeps out of a scope, and the sign that escapes it. A space would ask for two. */
const NOT_IN_SCOPE = /[^!-~]|["\\%]/gu;

export class Credentials {
  readonly #held = new QuickLRU<string, string>({ maxSize: KEPT_TOKENS });

  constructor(private readonly issuer: AccessOptions["credentials"]) {
    if (issuer && typeof issuer !== "function" && !isWebUrl(issuer.tokenEndpoint)) {
      throw invalid("credentials is a function, or { tokenEndpoint } with an http(s) URL.");
    }
  }

  async token(request: CredentialRequest, isRefused = false): Promise<string | undefined> {
    const { source, domain, identity } = request;
    const key = JSON.stringify([source, domain, identity.sub, identity.claims]);
    if (isRefused) this.#held.delete(key);
    const held = this.#held.get(key);
    if (held !== undefined || !this.issuer) return held;

    const credential = await this.#issue(this.issuer, request);
    if (!credential) return undefined;
    const { token, expiresIn = DEFAULT_SECONDS } = credential;
    // Anything else would come back in the error of the header that cannot hold it.
    if (typeof token !== "string" || !/^[!-~]+$/.test(token)) {
      throw new Error("its credential holds no valid token");
    }
    const maxAge = expiresIn * USED_SHARE * 1000;
    if (maxAge > 0) this.#held.set(key, token, { maxAge });
    return token;
  }

  async #issue(issuer: NonNullable<Credentials["issuer"]>, request: CredentialRequest) {
    try {
      return await (typeof issuer === "function" ? issuer(request) : exchange(issuer, request));
    } catch (error) {
      // The failure's own words may hold a secret.
      const { status } = Object(error) as { status?: unknown };
      const how = Number.isInteger(status) ? `: the issuer answered ${status}` : "";
      // eslint-disable-next-line preserve-caught-error
      throw new Error(`no credential could be had${how}`);
    }
  }
}

async function exchange(
  { tokenEndpoint, clientId, clientSecret }: TokenExchange,
  { source, domain, identity: { token }, signal }: CredentialRequest,
): Promise<Credential> {
  const subject = typeof token === "function" ? await token() : token;
  if (!subject) throw new Error("the identity has no token");
  const body = new URLSearchParams({
    grant_type: "urn:ietf:params:oauth:grant-type:token-exchange",
    subject_token: subject,
    subject_token_type: ACCESS_TOKEN,
    requested_token_type: ACCESS_TOKEN,
    audience: source,
    scope: domain.replace(NOT_IN_SCOPE, encodeURIComponent),
  });
  const headers: Record<string, string> = {};
  if (clientId && clientSecret) {
    const pair = [clientId, clientSecret].map(encodeURIComponent).join(":");
    headers.authorization = `Basic ${btoa(pair)}`;
  } else if (clientId) body.set("client_id", clientId);
  const reply = await fetchJson(tokenEndpoint, { method: "POST", headers, body, signal });
  const { access_token, expires_in } = reply as { access_token: string; expires_in?: number };
  return { token: access_token, expiresIn: expires_in };
}
