import { type Context, Hono } from "hono";
import { cors } from "hono/cors";
import type { Identity } from "../access/types";
import type { SelfRag } from "../client/self-rag";
import type { Answer, AskOptions } from "../types";
import { parse, readJson } from "./body";
import { Completion, MODEL, toQuestion } from "./chat";
import { eventStream, type Send } from "./events";
import { identifier } from "./identify";
import { openApi } from "./openapi";
import { Refusal } from "./refusal";
import { ASK, CHAT, SEARCH, SEARCHES, VERIFY } from "./schemas";
import { type Arrival, Service } from "./service";
import type { Handler, HandlerOptions } from "./types.js";

type Env = { Bindings: Pick<Arrival, "time" | "waitUntil">; Variables: { identity?: Identity } };
type Caller = Pick<AskOptions, "identity" | "signal">;
type Work = (rag: SelfRag, caller: Caller, send?: Send) => Promise<object>;

/** The server's routes as one fetch handler. It opens its `SelfRag` on first use. */
export function createHandler(options: HandlerOptions = {}): Handler {
  return handlerOf(new Service(options));
}

export function handlerOf(service: Service): Handler {
  const { metrics, options } = service;
  const { origins = [] } = options;
  const [identify, app] = [identifier(options), new Hono<Env>()];
  const bodyOf = (c: Context<Env>, maxBytes?: number) =>
    readJson(c.req.raw, c.env.time + service.timeoutMs, maxBytes);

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

  /** With `finish`, the response is a stream of events, and that sends the last of them. */
  async function respond(
    c: Context<Env>,
    work: Work,
    finish?: (result: never, send: Send) => void,
  ) {
    const gone = new AbortController();
    const left = AbortSignal.any([c.req.raw.signal, gone.signal]);
    const lane = c.req.path === "/v1/search" ? "searches" : "answers";
    const run = (send?: Send) =>
      service.run(lane, { ...c.env, route: c.req.path, left }, (rag, signal) =>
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

  app.post("/v1/ask", async (c) => {
    const { id, question, ...how } = parse(ASK, await bodyOf(c));
    return respondByAccept(c, async (rag, caller, send) => ({
      id,
      ...(await service.ask(rag, question, { ...how, ...caller }, (event) =>
        send?.(event, event.type),
      )),
    }));
  });

  app.post("/v1/search", async (c) => {
    const body = await bodyOf(c);
    const rows = Array.isArray(body) ? parse(SEARCHES, body) : [parse(SEARCH, body)];
    return respondByAccept(c, async (rag, caller) => {
      const results: object[] = [];
      for (const { id, query, ...how } of rows) {
        results.push({
          id,
          ...metrics.noteFailures(await rag.search(query, { ...how, ...caller })),
        });
      }
      return Array.isArray(body) ? results : (results[0] as object);
    });
  });

  app.post("/v1/verify", async (c) => {
    const { id, claim, ...how } = parse(VERIFY, await bodyOf(c));
    return respondByAccept(c, async (rag, caller) => ({
      id,
      ...metrics.noteFailures(await rag.verify(claim, { ...how, ...caller })),
    }));
  });

  app.post("/v1/chat/completions", async (c) => {
    const request = parse(CHAT, await bodyOf(c));
    const [{ question, history }, completion] = [toQuestion(request), new Completion()];
    const work: Work = async (rag, caller, send) => {
      let events = 0;
      const onEvent = () => events++ === 0 && send?.(completion.opening());
      const answer = await service.ask(rag, question, { history, ...caller }, onEvent);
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
  app.get("/healthz", (c) => service.checkHealth().then(() => c.json({ status: "ok" })));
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
    async fetch(request, _, context) {
      const waitUntil = context?.waitUntil?.bind(context);
      const response = Promise.resolve(app.fetch(request, { time: Date.now(), waitUntil }));
      waitUntil?.(response);
      return response;
    },
    ready: async () => void (await service.rag()),
    close: () => service.close(),
  };
}
