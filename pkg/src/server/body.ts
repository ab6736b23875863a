import { en } from "zod/locales";
import type * as z from "zod/mini";
import { readBody } from "../engine/http";
import { invalid } from "../error";
import { Refusal } from "../service/refusal";

const MAX_BODY_BYTES = 1_000_000;
/** The rest of such a body is never read, so the connection cannot be used again. */
const CLOSE = { connection: "close" };

/** `deadline` is the time by which all of it must have come. */
export async function readJson(
  { body, headers }: Request,
  deadline: number,
  maxBytes = MAX_BODY_BYTES,
): Promise<unknown> {
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), deadline - Date.now());
  // To cancel the request's own stream would cut the connection before the refusal is sent.
  const how = { signal: late.signal, preventCancel: true };
  const check = (length: number) => {
    if (length <= maxBytes) return;
    throw new Refusal(413, "too_large", `The body is over the limit of ${maxBytes} bytes.`, CLOSE);
  };
  try {
    check(Number(headers.get("content-length")));
    const stream = body?.pipeThrough(new TransformStream(), how);
    return JSON.parse(await (await readBody(new Response(stream), check, Infinity)).text());
  } catch (error) {
    if (error instanceof Refusal) throw error;
    if (!late.signal.aborted) throw invalid("The body is not JSON.");
    throw new Refusal(
      408,
      "timeout",
      "The body did not come in the time that a request has.",
      CLOSE,
    );
  } finally {
    clearTimeout(timer);
  }
}

export function parse<Schema extends z.ZodMiniType>(
  schema: Schema,
  body: unknown,
): z.infer<Schema> {
  const { data, error } = schema.safeParse(body, { error: en().localeError });
  const [issue] = error?.issues ?? [];
  if (issue) throw invalid(`${issue.path.join(".") || "The body"}: ${issue.message}.`);
  return data as z.infer<Schema>;
}
