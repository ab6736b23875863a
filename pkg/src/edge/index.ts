export * from "../index.js";
export { createHandler } from "../server/index.js";
export type { Handler, HandlerOptions } from "../server/types.js";
