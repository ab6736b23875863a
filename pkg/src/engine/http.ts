/** Requests that never wait for ever, and downloads that go on from where they broke. */
import type { Bytes, Platform } from "./platform";
import { Busy, PATIENCE, Refusal, unlessSilent, withRetries } from "./retries";

export { Refusal, withRetries } from "./retries";

type Client = Pick<Platform, "fetch">;

/** Fails if the status is bad or the headers do not come. `chunksOf` watches the body. */
export async function request(
  client: Client,
  url: string,
  init: RequestInit = {},
  silenceMs = PATIENCE.silenceMs,
): Promise<Response> {
  const failure = new AbortController();
  const signal = AbortSignal.any([failure.signal, ...(init.signal ? [init.signal] : [])]);
  try {
    return checkStatus(await unlessSilent(client.fetch(url, { ...init, signal }), silenceMs));
  } catch (error) {
    failure.abort();
    throw error;
  }
}

function checkStatus(response: Response): Response {
  const { ok, status, headers } = response;
  if (ok) return response;
  const message = `the server answered ${status}`;
  if (status < 500 && status !== 408 && status !== 429) throw new Refusal(message, status);
  const waitMs = waitAskedBy(headers, status);
  throw waitMs > 0 ? new Busy(status, waitMs) : new Error(message);
}

/** `Retry-After` holds seconds or a date. The Hugging Face hub gives `t` in `RateLimit`. */
function waitAskedBy(headers: Headers, status: number): number {
  const reset = status === 429 ? /;\s*t=(\d+)/.exec(headers.get("ratelimit") ?? "") : undefined;
  const asked = headers.get("retry-after") ?? reset?.[1] ?? "";
  return /^[\d.]+$/.test(asked) ? Number(asked) * 1000 : Date.parse(asked) - Date.now();
}

export async function* chunksOf(
  response: Response,
  silenceMs = PATIENCE.silenceMs,
): AsyncGenerator<Bytes> {
  // Safari cannot iterate a stream.
  const reader = response.body?.getReader();
  if (!reader) return;
  const read = () => unlessSilent(reader.read(), silenceMs);
  try {
    for (let next = await read(); next.value; next = await read()) yield next.value;
  } finally {
    // Cancelling a body that was cloned settles only when its twin has ended too.
    reader.cancel().catch(() => undefined);
  }
}

/** The whole body. `check` gets each length on the way, and throws if it is too long. */
export async function readBody(
  response: Response,
  check?: (length: number) => void,
  silenceMs?: number,
): Promise<Blob> {
  check?.(Number(response.headers.get("content-length")));
  const chunks: Bytes[] = [];
  let length = 0;
  for await (const chunk of chunksOf(response, silenceMs)) {
    length += chunk.length;
    check?.(length);
    chunks.push(chunk);
  }
  return new Blob(chunks);
}

/** One attempt at a whole file. */
export async function fetchBytes(
  client: Client,
  url: string,
  init?: RequestInit,
  silenceMs?: number,
): Promise<Bytes> {
  const body = await readBody(await request(client, url, init, silenceMs), undefined, silenceMs);
  return new Uint8Array(await body.arrayBuffer());
}

/**
 * Gives each byte from `start` to `end` of a file that never changes, once, through any number of
 * drops that each got further. It stops short where the server's file does, for a hash to refuse.
 */
export async function* resuming(
  client: Client,
  url: string,
  { start = 0, end }: { start?: number; end: number },
  init: { signal: AbortSignal; cache?: RequestCache; headers?: Record<string, string> },
  patience = PATIENCE,
): AsyncGenerator<Bytes> {
  let held = start;
  async function* attempt(): AsyncGenerator<Bytes, void> {
    const headers = { ...init.headers, ...(held > 0 && { range: `bytes=${held}-` }) };
    const response = await request(client, url, { ...init, headers }, patience.silenceMs);
    // A server that ignores the range sends the whole file.
    let at = response.status === 206 ? held : 0;
    for await (const chunk of chunksOf(response, patience.silenceMs)) {
      const fresh = chunk.subarray(held - at, end - at);
      at += chunk.length;
      held += fresh.length;
      if (fresh.length > 0) yield fresh;
    }
    // Without a length, a connection that was cut can look like a file's end.
    if (response.headers.has("content-length") && response.status !== 206) return;
    throw new Error("it arrived incomplete");
  }
  let chunks = attempt();
  const next = () =>
    chunks.next().catch((error: unknown) => {
      if (error instanceof Refusal && error.status === 416) return;
      chunks = attempt();
      throw error;
    });
  try {
    // Each chunk has attempts of its own.
    while (held < end) {
      const chunk = (await withRetries(next, init.signal, patience))?.value;
      if (!chunk) return;
      yield chunk;
    }
  } finally {
    await chunks.return();
  }
}

/** What a person can do about a failed download from a site, which need not be theirs. */
export function remedyFor(cause: unknown): string {
  if (cause instanceof Refusal) return "Tell whoever runs the site.";
  return cause instanceof Busy ? "Try again later." : "Check the connection, and try again.";
}

export async function sha256(data: Bytes | string): Promise<string> {
  const bytes = typeof data === "string" ? new TextEncoder().encode(data) : data;
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
