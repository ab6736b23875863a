/** What a chat client's messages ask. A stock client sends far more than a question. */
import type * as z from "zod/mini";
import { MAX_QUESTION_CHARS } from "../engine/checks";
import { invalid } from "../error";
import { escapeMarkdown } from "../presentation";
import type { AskOptions } from "../types";
import type { CHAT } from "./schemas";

const TITLE_WORDS = 8;
/** Far more than the loop reads of a conversation. */
const [KEPT_TURNS, KEPT_CHARS] = [20, 20_000];
const NO_PICTURES = "*Pictures, sound and files in a message are not read.*";
const TOO_LONG = `This message is over the limit of ${MAX_QUESTION_CHARS} characters, and does not end with a question. Ask a shorter one.`;

type Message = z.infer<typeof CHAT>["messages"][number];

export interface Asked {
  question: string;
  history: NonNullable<AskOptions["history"]>;
  /** In Markdown, what of the message was not read. */
  notes: string[];
}

/** A text is the reply itself, where there is nothing to ask the documents. */
export function readConversation(messages: Message[]): Asked | string {
  const turns = messages.filter(({ role }) => role === "user" || role === "assistant");
  const last = turns.pop();
  if (last?.role !== "user") throw invalid("The last message must be the user's question.");
  const text = textOf(last);
  const hasPictures =
    Array.isArray(last.content) && last.content.some(({ type }) => type !== "text");
  if (hasPictures && !text) return `${NO_PICTURES} Type a question.`;
  if (isChore(text)) return replyToChore(text);
  const question = questionIn(text);
  if (question === undefined) return TOO_LONG;

  const notes = hasPictures ? [NO_PICTURES] : [];
  if (question !== text)
    notes.push(`*Of this long message only the end was read:* ${escapeMarkdown(question)}`);
  const history = turns
    .slice(-KEPT_TURNS)
    .map((turn): Asked["history"][number] =>
      turn.role === "user"
        ? { role: "user", content: questionIn(textOf(turn)) ?? textOf(turn) }
        : { role: "assistant", content: wordsOf(textOf(turn).slice(0, KEPT_CHARS)) },
    );
  return { question, history, notes };
}

function textOf({ content }: Message): string {
  const texts = Array.isArray(content)
    ? content.flatMap(({ text }) => text ?? [])
    : [content ?? ""];
  return texts.join("\n").trim();
}

/** Some clients put their instructions before the question, in the same message. */
function questionIn(text: string): string | undefined {
  if (text.length <= MAX_QUESTION_CHARS) return text;
  const line = text.slice(text.lastIndexOf("\n") + 1).trim();
  return line.length <= MAX_QUESTION_CHARS && line.endsWith("?") ? line : undefined;
}

/** An earlier reply's own words, without its verdicts and notes. Its quotes, if it has no others. */
function wordsOf(reply: string): string {
  if (!/^> — /m.test(reply)) return reply;
  const plain = (markdown: string) =>
    markdown
      .replace(/^\*Of this long message.*/m, "")
      .replace(/\\(.)|\*\*?(?:[^*\\\n]|\\.)+\*\*?/g, "$1")
      .replace(/\s+/g, " ")
      .trim();
  const unquoted = reply.replace(/^> (?:— .*|(.*))/gm, (_, line = "") => line.replaceAll("**", ""));
  return plain(reply.replace(/^>.*/gm, "")) || plain(unquoted);
}

/** After an answer, Open WebUI asks the same model for a title, tags and follow-ups, as JSON. */
function isChore(text: string): boolean {
  return text.startsWith("### Task:") && text.includes("</chat_history>");
}

/** The model can write none of them. A title is the question's first words, and the rest stay empty. */
function replyToChore(text: string): string {
  const [task = "", history = ""] = text.split("<chat_history>", 2);
  const [, question] = /^USER: (.*)/m.exec(history) ?? [];
  const title = task.includes('"title"')
    ? question?.split(/\s+/, TITLE_WORDS).join(" ")
    : undefined;
  return JSON.stringify({ title });
}
