import { readBody } from "../engine/http";

const MAX_REPLY_BYTES = 8_000_000;

/** A failure says nothing of the reply's body. A redirect is one, since it would take a token along. */
export async function fetchJson(url: string | URL, init: RequestInit): Promise<unknown> {
  const response = await fetch(url, { ...init, redirect: "manual" });
  const { ok, status } = response;
  if (!ok) {
    await response.body?.cancel();
    throw Object.assign(new Error(`it answered ${status || "with a redirect"}`), { status });
  }
  const checkLength = (length: number) => {
    if (length > MAX_REPLY_BYTES) throw new Error(`its reply is over ${MAX_REPLY_BYTES} bytes`);
  };
  // The caller's signal holds its own time-out.
  const body = await readBody(response, checkLength, Infinity);
  const text = await body.text();
  try {
    return JSON.parse(text);
  } catch {
    throw new Error("its reply is not JSON");
  }
}
