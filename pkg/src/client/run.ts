import type { Answer, Run, RunEvent } from "../types";

type Start = (onEvent: (event: RunEvent) => void, signal: AbortSignal) => Promise<Answer>;

/** Starts at once, and keeps its events for whoever iterates, early or late. */
export function startRun(start: Start, signal?: AbortSignal): Run {
  const events: RunEvent[] = [];
  const waiting: (() => void)[] = [];
  const wake = () => waiting.splice(0).forEach((resume) => resume());
  const dropped = new AbortController();
  let isSettled = false;

  const onEvent = (event: RunEvent) => {
    events.push(event);
    wake();
  };
  const answer = start(
    onEvent,
    signal ? AbortSignal.any([signal, dropped.signal]) : dropped.signal,
  );
  const settle = () => {
    isSettled = true;
    wake();
  };
  // This also marks a failure as handled, for a caller who only iterates.
  answer.then(settle, settle);

  async function* iterate(): AsyncGenerator<RunEvent> {
    try {
      for (let index = 0; index < events.length || !isSettled;) {
        const event = events[index];
        if (event) {
          index++;
          yield event;
        } else await new Promise<void>((resume) => waiting.push(resume));
      }
      await answer;
    } finally {
      dropped.abort();
    }
  }
  return { answer, [Symbol.asyncIterator]: iterate };
}
