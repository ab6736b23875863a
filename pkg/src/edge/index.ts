export * from "../index.js";
export { createHandler } from "../server/handler.js";
export type { Handler, HandlerOptions } from "../server/types.js";
