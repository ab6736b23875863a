import { handlerOf } from "./handler";
import { Service } from "./service";
import type { Handler, HandlerOptions } from "./types.js";

/** The server's routes as one fetch handler. It opens its `SelfRag` on first use. */
export function createHandler(options: HandlerOptions = {}): Handler {
  return handlerOf(new Service(options));
}
