import { Refusal } from "../service/refusal";

export type Send = (data: object | string, event?: string) => void;

/**
 * Streams what `work` sends as server-sent events. The response waits for the first, so that a
 * request that is refused still gets its status.
 */
export function eventStream(work: (send: Send) => Promise<void>, onLeave?: () => void) {
  return new Promise<Response>((resolve, reject) => {
    let [hasStarted, isOpen] = [false, true];
    let stream!: ReadableStreamDefaultController<Uint8Array>;
    const body = new ReadableStream<Uint8Array>({
      start: (controller) => void (stream = controller),
      cancel() {
        isOpen = false;
        onLeave?.();
      },
    });
    const send: Send = (data, event) => {
      const text = typeof data === "string" ? data : JSON.stringify(data);
      const message = `${event ? `event: ${event}\n` : ""}data: ${text}\n\n`;
      if (isOpen) stream.enqueue(new TextEncoder().encode(message));
      if (hasStarted) return;
      hasStarted = true;
      const headers = { "content-type": "text/event-stream", "cache-control": "no-store" };
      resolve(new Response(body, { headers }));
    };
    void work(send)
      .catch((error: unknown) => (hasStarted ? send(Refusal.from(error), "error") : reject(error)))
      .finally(() => isOpen && stream.close());
  });
}
