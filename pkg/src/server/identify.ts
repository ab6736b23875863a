/** Turns a bearer token into an identity, by its issuer's keys. */
import * as jose from "jose";
import { fetchJson } from "../access/fetch-json";
import { invalid, messageOf } from "../error";
import type { HandlerOptions } from "../service/options";
import { Refusal } from "../service/refusal";
import type { Identity } from "../types";
import { isWebUrl } from "../url";

const CLOCK_SLACK_SECONDS = 5;
const DISCOVERY_MS = 5000;

export function unauthorized(reason: string): Refusal {
  const headers = { "www-authenticate": 'Bearer error="invalid_token"' };
  return new Refusal(401, "unauthorized", `The bearer token is refused: ${reason}.`, headers);
}

export function identifier({ issuer, jwks, audience }: HandlerOptions) {
  if (issuer === undefined) {
    if (jwks === undefined && audience === undefined) return undefined;
    throw invalid("Keys or an audience are given, but no issuer. Name the issuer of the tokens.");
  }
  if (!issuer || (!jwks && !isWebUrl(issuer))) {
    throw invalid(`The issuer "${issuer}" is no http(s) URL, so its keys must be given.`);
  }
  let keys: jose.JWTVerifyGetKey | undefined = jwks && localKeys(jwks);
  const getKey: jose.JWTVerifyGetKey = async (header, token) => {
    try {
      return await (keys ??= await discoverKeys(issuer))(header, token);
    } catch (cause) {
      if (isAboutToken(cause)) throw cause;
      console.error(`selfrag: Cannot get the keys of ${issuer}: ${messageOf(cause)}.`);
      throw new Refusal(503, "issuer_unavailable", "The issuer's keys cannot be had. Try again.");
    }
  };
  const demands = {
    issuer,
    audience: audience ?? "selfrag",
    requiredClaims: ["exp", "sub"],
    clockTolerance: CLOCK_SLACK_SECONDS,
  };

  return async (authorization = ""): Promise<Identity> => {
    const token = /^bearer +(\S+)$/i.exec(authorization)?.[1];
    if (!token) throw unauthorized("there is none");
    const { payload } = await jose.jwtVerify(token, getKey, demands).catch((cause: unknown) => {
      throw cause instanceof Refusal ? cause : unauthorized(reasonOf(cause));
    });
    if (typeof payload.sub !== "string" || !payload.sub) throw unauthorized("its sub is wrong");
    return { sub: payload.sub, claims: payload, token };
  };
}

function localKeys(jwks: object): jose.JWTVerifyGetKey {
  try {
    return jose.createLocalJWKSet(jwks as jose.JSONWebKeySet);
  } catch {
    throw invalid('The issuer\'s keys are no JSON Web Key Set. Give { "keys": [...] }.');
  }
}

async function discoverKeys(issuer: string): Promise<jose.JWTVerifyGetKey> {
  const url = issuer.replace(/\/?$/, "/.well-known/openid-configuration");
  const found = Object(await fetchJson(url, { signal: AbortSignal.timeout(DISCOVERY_MS) }));
  if (found.issuer !== issuer) throw new Error(`it calls itself ${found.issuer}`);
  return jose.createRemoteJWKSet(new URL(found.jwks_uri));
}

function isAboutToken(error: unknown): boolean {
  const { JOSENotSupported, JWKSNoMatchingKey, JWKSMultipleMatchingKeys } = jose.errors;
  const kinds = [JOSENotSupported, JWKSNoMatchingKey, JWKSMultipleMatchingKeys];
  return kinds.some((kind) => error instanceof kind);
}

/** In words of our own, since those of the error may quote the token. */
function reasonOf(error: unknown): string {
  if (error instanceof jose.errors.JWTExpired) return "it has expired";
  if (error instanceof jose.errors.JWTClaimValidationFailed) return `its ${error.claim} is wrong`;
  return "the issuer did not sign it";
}
