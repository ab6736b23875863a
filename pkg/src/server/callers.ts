/** Who may call: a page of a known origin, with a token of the issuer. */
import type { MiddlewareHandler } from "hono";
import { Refusal } from "../service/refusal";
import type { Arrival, Service } from "../service/service";
import type { Identity } from "../types";
import { identifier } from "./identify";

export type Env = {
  Bindings: Pick<Arrival, "time" | "waitUntil">;
  Variables: { identity?: Identity };
};

export function checkCaller(service: Service): MiddlewareHandler<Env> {
  const [identify, { origins = [] }] = [identifier(service.options), service.options];
  return async (c, next) => {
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
  };
}

/** Tells an MCP client where to get a token (RFC 9728). The TLS in front of the server is part of its name. */
export function describeResource(request: Request, issuer: string): object {
  const resource = new URL("/mcp", request.url);
  if (request.headers.get("x-forwarded-proto")?.startsWith("https")) resource.protocol = "https:";
  return { resource, authorization_servers: [issuer], bearer_methods_supported: ["header"] };
}
