import { type Context, Hono } from "hono";
import { cors } from "hono/cors";
import type { SelfRag } from "../client/self-rag";
import { Refusal } from "../service/refusal";
import type { Service } from "../service/service";
import type { AskOptions } from "../types";
import { parse, readJson } from "./body";
import { checkCaller, describeResource, type Env } from "./callers";
import { Completion, MODEL, type Reply, toReply } from "./chat";
import { readConversation } from "./conversation";
import { eventStream, type Send } from "./events";
import { openApi } from "./openapi";
import { ASK, CHAT, SEARCH, SEARCHES, VERIFY } from "./schemas";
import type { Handler } from "./types.js";

/** Clients send the whole conversation each time, with its pictures. */
const MAX_CHAT_BYTES = 32_000_000;

type Caller = Pick<AskOptions, "identity" | "signal">;
type Work = (rag: SelfRag, caller: Caller, send?: Send) => Promise<object>;

export function handlerOf(service: Service): Handler {
  const { metrics, options } = service;
  const { issuer, origins = [] } = options;
  const [guard, app] = [checkCaller(service), new Hono<Env>()];
  const bodyOf = (c: Context<Env>, maxBytes?: number) =>
    readJson(c.req.raw, c.env.time + service.timeoutMs, maxBytes);

  app.use(async (c, next) => {
    await next();
    const route = app.routes.some(({ path }) => path === c.req.path) ? c.req.path : "other";
    metrics.count("requests_total", { route, status: c.res.status });
  });
  const exposeHeaders = ["retry-after", "www-authenticate"];
  app.use(cors({ origin: origins, exposeHeaders, maxAge: 600 }));
  // A wildcard also matches the path before it, and is no route of its own.
  for (const path of ["/v1/*", "/mcp/*"]) app.use(path, guard);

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
          ...(await service.find(() => rag.search(query, { ...how, ...caller }))),
        });
      }
      return Array.isArray(body) ? results : (results[0] as object);
    });
  });

  app.post("/v1/verify", async (c) => {
    const { id, claim, ...how } = parse(VERIFY, await bodyOf(c));
    return respondByAccept(c, async (rag, caller) => ({
      id,
      ...(await service.find(() => rag.verify(claim, { ...how, ...caller }))),
    }));
  });

  app.post("/v1/chat/completions", async (c) => {
    service.refuseUnlessAnswering();
    const { messages, stream, stream_options } = parse(CHAT, await bodyOf(c, MAX_CHAT_BYTES));
    const [asked, completion] = [readConversation(messages), new Completion()];
    let hasOpened = false;
    function open(send?: Send): void {
      if (!hasOpened) send?.(completion.opening());
      hasOpened = true;
    }
    function finish(reply: Reply, send: Send): void {
      open(send);
      for (const chunk of completion.rest(reply, stream_options?.include_usage)) send(chunk);
      send("[DONE]");
    }
    if (typeof asked === "string") {
      if (!stream) return c.json(completion.whole({ content: asked }));
      return eventStream(async (send) => finish({ content: asked }, send));
    }
    const { question, history, notes } = asked;
    const work: Work = async (rag, caller, send) => {
      const answer = await service.ask(rag, question, { history, ...caller }, () => open(send));
      return send ? toReply(answer, notes) : completion.whole(toReply(answer, notes));
    };
    return respond(c, work, stream ? finish : undefined);
  });

  app.get("/v1/models", (c) => c.json({ object: "list", data: [MODEL] }));
  app.get(`/v1/models/${MODEL.id}`, (c) => c.json(MODEL));

  app.post("/mcp", async (c) => {
    const [body, { answerMcp }] = [await bodyOf(c), await import("../mcp/http")];
    const arrive = (left: AbortSignal) => ({ ...c.env, route: "/mcp", left });
    const peer = { identity: c.var.identity, arrive, explain: Refusal.from };
    return answerMcp(service, peer, c.req.raw, body);
  });
  if (issuer) {
    app.get("/.well-known/oauth-protected-resource/mcp", (c) =>
      c.json(describeResource(c.req.raw, issuer)),
    );
  }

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
