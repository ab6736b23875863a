import * as z from "zod/mini";
import { version } from "../../../package.json";
import * as schemas from "./schemas";

const FAILURES = {
  400: "The request is wrong.",
  401: "The bearer token is missing or refused.",
  408: "The body did not come in time.",
  413: "The request is past a limit.",
  429: "The queue is full. Retry-After says when to come back.",
  503: "A source, the issuer or the audit log is unavailable, or the server is stopping.",
  504: "It took longer than a request may.",
};

const json = (schema: z.ZodMiniType) => ({
  "application/json": { schema: z.toJSONSchema(schema, { io: "input" }) },
});

function post(operationId: string, summary: string, request: z.ZodMiniType, result: z.ZodMiniType) {
  const failures = Object.entries(FAILURES).map(([status, description]) => [
    status,
    { description, content: json(schemas.FAILURE) },
  ]);
  const content = { ...json(result), "text/event-stream": { schema: { type: "string" } } };
  return {
    post: {
      operationId,
      summary,
      security: [{ bearer: [] }],
      requestBody: { required: true, content: json(request) },
      responses: { 200: { description: "The result.", content }, ...Object.fromEntries(failures) },
    },
  };
}

function get(operationId: string, summary: string, security: object[] = []) {
  return { get: { operationId, summary, security, responses: { 200: { description: summary } } } };
}

export function openApi(): object {
  const { ASK, ANSWER, SEARCH, SEARCHES, FOUND, VERIFY, VERIFICATION, CHAT, COMPLETION } = schemas;
  const [searches, found] = [z.union([SEARCH, SEARCHES]), z.union([FOUND, z.array(FOUND)])];
  return {
    openapi: "3.1.0",
    info: { title: "selfrag", version },
    paths: {
      "/v1/ask": post("ask", "Answer a question.", ASK, ANSWER),
      "/v1/search": post(
        "search",
        "Find passages, for a query or a list of them.",
        searches,
        found,
      ),
      "/v1/verify": post("verify", "Check each sentence of a text.", VERIFY, VERIFICATION),
      "/v1/chat/completions": post("chat", "Answer as OpenAI's API does.", CHAT, COMPLETION),
      "/v1/models": get("models", "The one model, as OpenAI's API lists it.", [{ bearer: [] }]),
      "/v1/models/selfrag": get("model", "That model.", [{ bearer: [] }]),
      "/metrics": get("metrics", "Prometheus metrics."),
      "/healthz": get("health", "It is ready to answer."),
    },
    components: {
      securitySchemes: { bearer: { type: "http", scheme: "bearer", bearerFormat: "JWT" } },
    },
  };
}
