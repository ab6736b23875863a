// Imports that reach the published types have an extension, which Node's resolution needs.
export type * from "./access/types.js";
export { type OpenOptions, SelfRag } from "./client/self-rag.js";
export { type ErrorCode, SelfRagError } from "./error.js";
export {
  CONFLICT,
  CUT_SHORT,
  escapeMarkdown,
  FINDINGS,
  type InPassage,
  inPassage,
  isUnsure,
  nearest,
  NEXT_STEP,
  toMarkdown,
  UNSURE,
  verdictOf,
} from "./presentation.js";
export type * from "./types.js";
