import type { Bytes } from "./platform";

const ATTEMPTS = 5;
const FIRST_WAIT_MS = 200;

/** A failure that another attempt would only repeat. */
export class Refusal extends Error {}

export function checkStatus(response: Response): Response {
  if (response.ok) return response;
  const mayPass = response.status >= 500 || [408, 429].includes(response.status);
  throw new (mayPass ? Error : Refusal)(`the server answered ${response.status}`);
}

export async function withRetries<T>(attempt: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  for (let failures = 0; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (error instanceof Refusal || signal?.aborted || failures + 1 === ATTEMPTS) throw error;
      await new Promise((resume) => setTimeout(resume, FIRST_WAIT_MS * 2 ** failures));
    }
  }
}

export async function* chunksOf(response: Response): AsyncGenerator<Bytes> {
  // Safari cannot iterate a stream.
  const reader = response.body?.getReader();
  try {
    for (let next = await reader?.read(); next?.value; next = await reader?.read())
      yield next.value;
  } finally {
    await reader?.cancel().catch(() => undefined);
  }
}

/** The whole body. `check` gets each length on the way, and throws if it is too long. */
export async function readBody(response: Response, check: (length: number) => void): Promise<Blob> {
  check(Number(response.headers.get("content-length")));
  const chunks: Bytes[] = [];
  let length = 0;
  for await (const chunk of chunksOf(response)) {
    check((length += chunk.length));
    chunks.push(chunk);
  }
  return new Blob(chunks);
}

export async function sha256(data: Bytes | string): Promise<string> {
  const bytes = typeof data === "string" ? new TextEncoder().encode(data) : data;
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
