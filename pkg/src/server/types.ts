export interface Handler {
  /** In workerd, pass all three: `context` lets what a request began go on when its client leaves. */
  fetch(
    request: Request,
    env?: unknown,
    context?: { waitUntil(work: Promise<unknown>): void },
  ): Promise<Response>;
  /** Loads the models and the library now, and not at the first request. */
  ready(): Promise<void>;
  /** Refuses new requests, finishes those that were accepted, and frees the models. */
  close(): Promise<void>;
}
