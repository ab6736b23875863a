/** A real OIDC provider on loopback. Each client is in the team of its own name. */
import { exportJWK, generateKeyPair, jwtVerify, SignJWT } from "jose";
import Provider, { errors } from "oidc-provider";
import { listen } from "./server.js";

const EXCHANGE = "urn:ietf:params:oauth:grant-type:token-exchange";

export const TEAM_POLICY = `
  @id("own-team")
  permit (principal, action == Action::"retrieve", resource) when { principal.teams.contains(resource.name) };`;

export async function startIssuer(t) {
  const { privateKey, publicKey } = await generateKeyPair("RS256", { extractable: true });
  const { server, url } = await listen(t);
  const client = (name) => ({
    client_id: name,
    client_secret: `secret of ${name}`,
    grant_types: ["client_credentials", EXCHANGE],
    redirect_uris: [],
    response_types: [],
  });
  const provider = new Provider(url, {
    clients: ["home", "travel", "gateway"].map(client),
    jwks: { keys: [{ ...(await exportJWK(privateKey)), kid: "first" }] },
    ttl: { ClientCredentials: 600 },
    extraTokenClaims: (_, { clientId }) => ({ teams: [clientId] }),
    features: {
      devInteractions: { enabled: false },
      clientCredentials: { enabled: true },
      resourceIndicators: {
        defaultResource: () => "urn:selfrag",
        getResourceServerInfo: () => ({ scope: "", audience: "selfrag", accessTokenFormat: "jwt" }),
      },
    },
  });

  const exp = Math.floor(Date.now() / 1000) + 3600;
  const sign = (claims, key = privateKey) =>
    new SignJWT({ iss: url, aud: "selfrag", sub: "home", teams: ["home"], exp, ...claims })
      .setProtectedHeader({ alg: "RS256", kid: "first" })
      .sign(key);

  const exchanges = [];
  async function exchange(context) {
    const { subject_token, requested_token_type, audience, scope } = context.oidc.params;
    // The RFC lets it be left out, but Google's service does not.
    if (!requested_token_type?.endsWith(":access_token")) throw new errors.InvalidRequest();
    const { payload } = await jwtVerify(subject_token, publicKey).catch(() => {
      throw new errors.InvalidGrant();
    });
    exchanges.push({ sub: payload.sub, audience, scope });
    const access_token = await sign({ ...payload, aud: audience, scope });
    context.body = { access_token, token_type: "Bearer", expires_in: 600 };
  }
  const parameters = ["subject_token", "requested_token_type", "audience", "scope"];
  provider.registerGrantType(EXCHANGE, exchange, parameters);
  server.on("request", provider.callback());

  async function tokenFor(name) {
    const response = await fetch(`${url}/token`, {
      method: "POST",
      headers: { authorization: `Basic ${btoa(`${name}:secret%20of%20${name}`)}` },
      body: new URLSearchParams({ grant_type: "client_credentials" }),
    });
    return (await response.json()).access_token;
  }
  const jwks = { keys: [{ ...(await exportJWK(publicKey)), kid: "first" }] };
  return { url, jwks, tokenFor, sign, exchanges };
}
