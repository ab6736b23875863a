// Imports that reach the published types have an extension, which Node's resolution needs.
export type * from "./access/types.js";
export { SelfRag } from "./client/self-rag.js";
export { type ErrorCode, SelfRagError } from "./error.js";
export type * from "./types.js";
