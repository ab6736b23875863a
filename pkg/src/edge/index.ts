export * from "../index.js";
export { createHandler } from "../server/index.js";
export type { Handler } from "../server/types.js";
export type { HandlerOptions } from "../service/options.js";
