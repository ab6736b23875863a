/** OpenAI's chat completions. A stream cannot retract a draft, so it holds only verified text. */
import type * as z from "zod/mini";
import { invalid } from "../error";
import type { Answer, AskOptions } from "../types";
import type { CHAT } from "./schemas";

export const MODEL = "selfrag";

export function toQuestion({ messages }: z.infer<typeof CHAT>) {
  const history: NonNullable<AskOptions["history"]> = [];
  for (const { role, content } of messages) {
    if (role !== "user" && role !== "assistant") continue;
    const text = Array.isArray(content) ? content.map((part) => part.text).join("\n") : content;
    history.push({ role, content: text ?? "" });
  }
  const last = history.pop();
  if (last?.role !== "user") throw invalid("The last message must be the user's question.");
  return { question: last.content, history };
}

export class Completion {
  readonly #head = {
    id: `chatcmpl-${crypto.randomUUID()}`,
    created: Math.floor(Date.now() / 1000),
    model: MODEL,
  };

  whole(answer: Answer): object {
    const message = { role: "assistant", content: answer.text, refusal: null };
    const choices = [{ index: 0, message, logprobs: null, finish_reason: finishOf(answer) }];
    return {
      ...this.#head,
      object: "chat.completion",
      choices,
      usage: usageOf(answer),
      ...extrasOf(answer),
    };
  }

  opening(): object {
    return this.#chunk({ role: "assistant", content: "" });
  }

  rest(answer: Answer, withUsage = false): object[] {
    const usage = { ...this.#chunk({}), choices: [], usage: usageOf(answer) };
    const last = { ...this.#chunk({}, finishOf(answer)), ...extrasOf(answer) };
    return [this.#chunk({ content: answer.text }), last, ...(withUsage ? [usage] : [])];
  }

  #chunk(delta: object, finish_reason: string | null = null): object {
    const choices = [{ index: 0, delta, logprobs: null, finish_reason }];
    return { ...this.#head, object: "chat.completion.chunk", choices };
  }
}

function finishOf({ stop }: Answer): string {
  return stop === "budget" ? "length" : "stop";
}

function usageOf({ stats: { promptTokens, generatedTokens } }: Answer): object {
  const total_tokens = promptTokens + generatedTokens;
  return { prompt_tokens: promptTokens, completion_tokens: generatedTokens, total_tokens };
}

function extrasOf(answer: Answer): object {
  return { citations: answer.sentences.flatMap(({ citations }) => citations), selfrag: answer };
}
