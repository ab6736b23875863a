// Imports that reach the published types have an extension, which Node's resolution needs.
export type * from "./access/types.js";
export { type OpenOptions, SelfRag } from "./client/self-rag.js";
export { type ErrorCode, SelfRagError } from "./error.js";
export {
  CONFLICT,
  CUT_SHORT,
  DOUBTS,
  escapeMarkdown,
  FINDINGS,
  type InPassage,
  inPassage,
  isUnsure,
  type Layout,
  layOut,
  nearest,
  NEXT_STEP,
  type Point,
  type Quote,
  toMarkdown,
  UNSURE,
  verdictOf,
} from "./presentation.js";
export type * from "./types.js";
