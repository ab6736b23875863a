import type { ContentfulStatusCode } from "hono/utils/http-status";
import { asSelfRagError, type ErrorCode } from "../error";

const STATUSES: Partial<Record<ErrorCode, ContentfulStatusCode>> = {
  invalid_input: 400,
  too_large: 413,
  aborted: 408,
  source_unavailable: 503,
  audit_failed: 503,
  model_unavailable: 503,
  closed: 503,
};

/** A failure, as a client is told of it. */
export class Refusal extends Error {
  constructor(
    readonly status: ContentfulStatusCode,
    readonly code: string,
    message: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }

  /** The server's own faults name its files and hosts, so only its log gets their words. */
  static from(error: unknown): Refusal {
    if (error instanceof Refusal) return error;
    const { code, message } = asSelfRagError(error);
    const status = STATUSES[code] ?? 500;
    if (status < 500) return new Refusal(status, code, message);
    console.error(`selfrag: ${message} [${code}]`);
    return new Refusal(status, code, "The server cannot answer now. Its log gives the cause.");
  }

  /** OpenAI's clients read this form too. */
  toJSON(): object {
    const type = this.status < 500 ? "invalid_request_error" : "server_error";
    return { error: { code: this.code, message: this.message, type } };
  }
}
