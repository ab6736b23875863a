/** OpenAI's chat completions. A stream cannot retract a draft, so its text comes once it is judged. */
import { toMarkdown, unheard } from "../presentation";
import type { Answer } from "../types";

export const MODEL = { id: "selfrag", object: "model", created: 0, owned_by: "selfrag" };

export interface Reply {
  /** Stock clients show no other field, so the sources and any doubt are in it. */
  content: string;
  /** None, if the documents were not asked. */
  answer?: Answer;
}

export function toReply(answer: Answer, notes: string[]): Reply {
  const failures = answer.trace.filter((it) => it.step === "unavailable");
  const blocks = [toMarkdown(answer), unheard(failures), ...notes];
  return { content: blocks.filter(Boolean).join("\n\n"), answer };
}

export class Completion {
  readonly #head = {
    id: `chatcmpl-${crypto.randomUUID()}`,
    created: Math.floor(Date.now() / 1000),
    model: MODEL.id,
  };

  whole({ content, answer }: Reply): object {
    const message = { role: "assistant", content, refusal: null };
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

  rest({ content, answer }: Reply, withUsage = false): object[] {
    const usage = { ...this.#chunk({}), choices: [], usage: usageOf(answer) };
    const last = { ...this.#chunk({}, finishOf(answer)), ...extrasOf(answer) };
    return [this.#chunk({ content }), last, ...(withUsage ? [usage] : [])];
  }

  #chunk(delta: object, finish_reason: string | null = null): object {
    const choices = [{ index: 0, delta, logprobs: null, finish_reason }];
    return { ...this.#head, object: "chat.completion.chunk", choices };
  }
}

function finishOf(answer?: Answer): string {
  return answer?.stop === "budget" ? "length" : "stop";
}

function usageOf(answer?: Answer): object {
  const { promptTokens = 0, generatedTokens = 0 } = answer?.stats ?? {};
  const total_tokens = promptTokens + generatedTokens;
  return { prompt_tokens: promptTokens, completion_tokens: generatedTokens, total_tokens };
}

function extrasOf(answer?: Answer): object {
  return { citations: answer?.sentences.flatMap((it) => it.citations) ?? [], selfrag: answer };
}
