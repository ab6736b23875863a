import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { cors } from "hono/cors";
import { en } from "zod/locales";
import type * as z from "zod/mini";
import type { Identity } from "../access/types";
import type { SelfRag } from "../client/self-rag";
import { invalid } from "../error";
import type { Answer, AskOptions, RunEvent, SourceFailure } from "../types";
import { Completion, MODEL, toQuestion } from "./chat";
import { eventStream, type Send } from "./events";
import { identifier } from "./identify";
import { openApi } from "./openapi";
import { Refusal } from "./refusal";
import { ASK, CHAT, SEARCH, SEARCHES, VERIFY } from "./schemas";
import { Service } from "./service";
import type { Handler, HandlerOptions } from "./types.js";

const MAX_BODY_BYTES = 1_000_000;

type Env = { Variables: { identity?: Identity } };
type Caller = Pick<AskOptions, "identity" | "signal">;
type Work = (rag: SelfRag, caller: Caller, send?: Send) => Promise<object>;

/** The server's routes as one fetch handler. It opens its `SelfRag` on first use. */
export function createHandler(options: HandlerOptions = {}): Handler {
  const { origins = [] } = options;
  const [identify, service, app] = [identifier(options), new Service(options), new Hono<Env>()];
  const { metrics } = service;

  app.use(async (c, next) => {
    await next();
    const route = app.routes.some(({ path }) => path === c.req.path) ? c.req.path : "other";
    metrics.count("requests_total", { route, status: c.res.status });
  });
  app.use(cors({ origin: origins, exposeHeaders: ["retry-after"], maxAge: 600 }));
  app.use("/v1/*", async (c, next) => {
    // A page may post a form to any server, and needs no permission for that.
    const origin = c.req.header("origin");
    if (origin && origin !== new URL(c.req.url).origin && !origins.includes(origin)) {
      throw new Refusal(403, "forbidden_origin", "Pages of this origin may not call the server.");
    }
    try {
      c.set("identity", await identify?.(c.req.header("authorization")));
    } catch (error) {
      const { status, message } = Refusal.from(error);
      if (status === 401) await service.recordRefusal(c.req.path.slice(0, 40), message);
      throw error;
    }
    await next();
  });
  app.use(bodyLimit({ maxSize: MAX_BODY_BYTES, onError: refuseLargeBody }));

  /** With `finish`, the response is a stream of events, and that sends the last of them. */
  async function respond(
    c: Context<Env>,
    work: Work,
    finish?: (result: never, send: Send) => void,
  ) {
    const gone = new AbortController();
    const left = AbortSignal.any([c.req.raw.signal, gone.signal]);
    const run = (send?: Send) =>
      service.run(c.req.path, left, (rag, signal) =>
        work(rag, { identity: c.var.identity, signal }, send),
      );
    if (!finish) return c.json(await run());
    return eventStream(
      async (send) => finish((await run(send)) as never, send),
      () => gone.abort(),
    );
  }

  function respondByAccept(c: Context<Env>, work: Work) {
    const isStream = c.req.header("accept")?.includes("text/event-stream");
    return respond(c, work, isStream ? (result, send) => send(result, "result") : undefined);
  }

  async function ask(
    rag: SelfRag,
    question: string,
    how: AskOptions,
    onEvent: (event: RunEvent) => void,
  ) {
    const run = rag.ask(question, how);
    for await (const event of run) onEvent(event);
    const answer = await run.answer;
    metrics.noteAnswer(answer);
    return answer;
  }

  function noted<T extends { unavailable?: SourceFailure[] }>(result: T): T {
    for (const { origin } of result.unavailable ?? [])
      metrics.count("source_failures_total", { source: origin });
    return result;
  }

  app.post("/v1/ask", async (c) => {
    const { id, question, ...how } = parse(ASK, await readJson(c));
    return respondByAccept(c, async (rag, caller, send) => ({
      id,
      ...(await ask(rag, question, { ...how, ...caller }, (event) => send?.(event, event.type))),
    }));
  });

  app.post("/v1/search", async (c) => {
    const body = await readJson(c);
    const rows = Array.isArray(body) ? parse(SEARCHES, body) : [parse(SEARCH, body)];
    return respondByAccept(c, async (rag, caller) => {
      const results: object[] = [];
      for (const { id, query, ...how } of rows) {
        results.push({ id, ...noted(await rag.search(query, { ...how, ...caller })) });
      }
      return Array.isArray(body) ? results : (results[0] as object);
    });
  });

  app.post("/v1/verify", async (c) => {
    const { id, claim, ...how } = parse(VERIFY, await readJson(c));
    return respondByAccept(c, async (rag, caller) => ({
      id,
      ...noted(await rag.verify(claim, { ...how, ...caller })),
    }));
  });

  app.post("/v1/chat/completions", async (c) => {
    const request = parse(CHAT, await readJson(c));
    const [{ question, history }, completion] = [toQuestion(request), new Completion()];
    const work: Work = async (rag, caller, send) => {
      let events = 0;
      const onEvent = () => events++ === 0 && send?.(completion.opening());
      const answer = await ask(rag, question, { history, ...caller }, onEvent);
      return send ? answer : completion.whole(answer);
    };
    const finish = (answer: Answer, send: Send) => {
      for (const chunk of completion.rest(answer, request.stream_options?.include_usage))
        send(chunk);
      send("[DONE]");
    };
    return respond(c, work, request.stream ? finish : undefined);
  });

  app.get("/v1/models", (c) =>
    c.json({ object: "list", data: [{ id: MODEL, object: "model", created: 0, owned_by: MODEL }] }),
  );
  app.get("/openapi.json", (c) => c.json(openApi()));
  app.get("/healthz", (c) => service.rag().then(() => c.json({ status: "ok" })));
  app.get("/metrics", async (c) =>
    c.body(await service.renderMetrics(), 200, { "content-type": "text/plain; version=0.0.4" }),
  );
  app.notFound((c) => {
    const allow = app.routes.find(({ path }) => path === c.req.path)?.method;
    if (!allow)
      throw new Refusal(404, "no_route", "There is no such route. /openapi.json lists them.");
    throw new Refusal(405, "wrong_method", `This route takes ${allow}.`, { allow });
  });
  app.onError((error, c) => {
    const refusal = Refusal.from(error);
    return c.json(refusal.toJSON(), refusal.status, refusal.headers);
  });

  return {
    fetch: async (request) => app.fetch(request),
    ready: async () => void (await service.rag()),
    close: () => service.close(),
  };
}

function refuseLargeBody(): never {
  const message = `The body is over the limit of ${MAX_BODY_BYTES} bytes.`;
  // The rest of it is never read, so the connection cannot be used again.
  throw new Refusal(413, "too_large", message, { connection: "close" });
}

function readJson(c: Context): Promise<unknown> {
  return c.req.json().catch(() => Promise.reject(invalid("The body is not JSON.")));
}

function parse<Schema extends z.ZodMiniType>(schema: Schema, body: unknown): z.infer<Schema> {
  const { data, error } = schema.safeParse(body, { error: en().localeError });
  const [issue] = error?.issues ?? [];
  if (issue) throw invalid(`${issue.path.join(".") || "The body"}: ${issue.message}.`);
  return data as z.infer<Schema>;
}
