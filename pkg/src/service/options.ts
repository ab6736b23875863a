import type { OpenOptions } from "../client/self-rag.js";

export interface HandlerOptions extends Omit<OpenOptions, "preload" | "signal"> {
  /** Whose tokens are accepted. Without one, every caller is `identity`. */
  issuer?: string;
  /** The issuer's JSON Web Key Set. The default is the one that its discovery document names. */
  jwks?: { keys: object[] };
  /** What a token's `aud` must hold. The default is `selfrag`. */
  audience?: string;
  /** The web origins whose pages may call it. */
  origins?: string[];
  /** Load no generator, and serve `/v1/search` alone. */
  searchOnly?: boolean;
  /** Answers that are worked on at once. The default is 2. */
  concurrency?: number;
  /** Answers that may wait. The default is 16. Searches have their own queue, four times as large. */
  queue?: number;
  /** For a request, with its upload and its wait. The default is 120,000. */
  timeoutMs?: number;
}
