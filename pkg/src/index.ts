export { SelfRag } from "./client/self-rag";
export { type ErrorCode, SelfRagError } from "./error";
export type * from "./types";
