import { createMcpHandler } from "@modelcontextprotocol/server";
import type { Service } from "../service/service";
import { createMcpServer, type Peer } from "./server";

/** There are no sessions: each request has a server of its own, bound to its token's identity. */
export function answerMcp(service: Service, peer: Peer, request: Request, parsedBody: unknown) {
  const revision = request.headers.get("mcp-protocol-version") ?? undefined;
  // The tools never change, so there is nothing to subscribe to.
  const how = { maxSubscriptions: 0 };
  const handler = createMcpHandler(() => createMcpServer(service, { ...peer, revision }), how);
  return handler.fetch(request, { parsedBody });
}
