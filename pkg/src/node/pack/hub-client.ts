/** How the hub is reached: by the same variables as its own client, and curl's for a proxy. */
import type { Platform } from "../../engine/platform";
import type { Patience } from "../../engine/retries";
import { invalid } from "../../error";
import { isWebUrl } from "../../url";

const SILENCE_SECONDS = 30;
/** The hub counts requests over five minutes. */
const LONGEST_WAIT_MS = 300_000;

export interface Hub extends Pick<Platform, "fetch"> {
  endpoint: string;
  /** `fetch` drops the token when it is redirected to another origin. */
  headers: Record<string, string>;
  patience: Patience;
  close?(): Promise<void>;
}

export async function connectToHub(): Promise<Hub> {
  const endpoint = (variable("HF_ENDPOINT") || "https://huggingface.co").replace(/\/+$/, "");
  if (!isWebUrl(endpoint))
    throw invalid("HF_ENDPOINT is not a URL that starts with http or https.");
  const token = variable("HF_TOKEN");
  // fetch would refuse it too, but with the token in its message.
  if (/[^!-~]/.test(token)) throw invalid("HF_TOKEN holds a character that no token has.");
  const seconds = Number(variable("HF_HUB_DOWNLOAD_TIMEOUT") || SILENCE_SECONDS);
  if (!(seconds > 0)) throw invalid("HF_HUB_DOWNLOAD_TIMEOUT is not a number of seconds.");
  return {
    endpoint,
    headers: token ? { authorization: `Bearer ${token}` } : {},
    patience: { silenceMs: seconds * 1000, firstWaitMs: 500, longestWaitMs: LONGEST_WAIT_MS },
    ...(await route()),
  };
}

/** Node's own `fetch` ignores the proxy variables. Deno's follows them. */
async function route(): Promise<Pick<Hub, "fetch" | "close">> {
  const [httpProxy, httpsProxy] = ["HTTP_PROXY", "HTTPS_PROXY"].map(proxyIn);
  if (process.versions.deno || !(httpProxy || httpsProxy)) return { fetch };
  const undici = await import("./undici");
  const dispatcher = new undici.EnvHttpProxyAgent({ httpProxy, httpsProxy, proxyTunnel: false });
  return {
    fetch: (url, init) => undici.fetch(url, { ...(init as object), dispatcher }) as Promise<never>,
    close: () => dispatcher.destroy(),
  };
}

function proxyIn(scheme: string): string {
  const names = [scheme, "ALL_PROXY"].flatMap((name) => [name.toLowerCase(), name]);
  const name = names.find(variable);
  if (!name) return "";
  const url = variable(name).replace(/^(?!\w+:\/\/)/, "http://");
  if (isWebUrl(url)) return url;
  // ALL_PROXY is often a SOCKS proxy, set for other programs.
  if (/^all/i.test(name)) return "";
  throw invalid(`${name} is not the URL of an HTTP proxy.`);
}

function variable(name: string): string {
  return process.env[name]?.trim() ?? "";
}
