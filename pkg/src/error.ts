const CODES = [
  "invalid_input",
  "too_large",
  "unsupported_file",
  "unreadable_file",
  "importer_unavailable",
  "model_unavailable",
  "model_corrupt",
  "backend_unavailable",
  "out_of_memory",
  "library_missing",
  "library_corrupt",
  "library_newer",
  "library_locked",
  "library_read_only",
  "storage_unavailable",
  "storage_full",
  "storage_failed",
  "source_unavailable",
  "audit_failed",
  "aborted",
  "closed",
  "internal",
] as const;

/** The stable name of each kind of failure. */
export type ErrorCode = (typeof CODES)[number];

/** Every failure of selfrag. `message` names the cause and the remedy; `code` is for programs. */
export class SelfRagError extends Error {
  override readonly name = "SelfRagError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  // Node's fetch says only "fetch failed", and keeps the reason in `cause`.
  return error.cause instanceof Error && !(error instanceof SelfRagError)
    ? `${error.message}: ${error.cause.message}`
    : error.message;
}

/** Errors from the wasm module and from a worker carry a code, but not the class. */
export function asSelfRagError(error: unknown): SelfRagError {
  if (error instanceof SelfRagError) return error;
  const { code, message } = Object(error) as { code?: unknown; message?: unknown };
  const known = CODES.find((known) => known === code);
  if (known) return new SelfRagError(known, String(message));
  return new SelfRagError("internal", `selfrag failed: ${messageOf(error)}`, { cause: error });
}

export function aborted(): SelfRagError {
  return new SelfRagError("aborted", "The call was aborted.");
}

export function closed(): SelfRagError {
  return new SelfRagError("closed", "This SelfRag is closed. Open another.");
}

export function outOfMemory(): SelfRagError {
  const remedy = "Close other tabs or programs, or use a smaller tier.";
  return new SelfRagError("out_of_memory", `There is no memory left for the model. ${remedy}`);
}

export function invalid(message: string): SelfRagError {
  return new SelfRagError("invalid_input", message);
}
