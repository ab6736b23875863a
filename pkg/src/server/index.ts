import type { HandlerOptions } from "../service/options.js";
import { Service } from "../service/service";
import { handlerOf } from "./handler";
import type { Handler } from "./types.js";

/** The server's routes as one fetch handler. It opens its `SelfRag` on first use. */
export function createHandler(options: HandlerOptions = {}): Handler {
  return handlerOf(new Service(options));
}
