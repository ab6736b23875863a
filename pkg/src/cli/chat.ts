/** Questions and follow-ups at a prompt, with the model loaded once. */
import { createInterface } from "node:readline";
import { asSelfRagError, invalid } from "../error";
import type { AskOptions, SelfRag } from "../index";
import { type DocumentOptions, withDocuments } from "./documents";
import { clearProgress, print, printable, say, showStatus } from "./progress";
import { renderAnswer, renderStep } from "./render";

const HELP = `Ask a question, or a follow-up. Ctrl-C stops an answer.
  /new        forget the conversation
  /documents  list the documents
  /quit       leave, as Ctrl-D does`;

export type AskingOptions = DocumentOptions & Pick<AskOptions, "mode"> & { trace?: boolean };

export async function chatCommand(options: AskingOptions): Promise<void> {
  const { docs, library } = options;
  if (!docs && !library)
    throw invalid("There are no documents. Give --docs PATH or --library FILE.");
  await withDocuments({ ...options, vectors: "some" }, (rag) => converse(rag, options), true);
}

async function converse(rag: SelfRag, { mode, trace }: AskingOptions): Promise<void> {
  const terminal = Boolean(process.stdin.isTTY && process.stderr.isTTY);
  if (terminal) say(HELP);
  const output = terminal ? process.stderr : undefined;
  const lines = createInterface({ input: process.stdin, output, terminal });
  let history: NonNullable<AskOptions["history"]> = [];
  let answering: AbortController | undefined;
  let isOpen = true;
  lines.on("SIGINT", () => (answering ? answering.abort() : lines.close()));
  lines.on("close", () => (isOpen = false));

  async function answer(question: string) {
    const { signal } = (answering = new AbortController());
    try {
      const run = rag.ask(question, { history, mode, signal });
      showStatus("Reading…");
      for await (const event of run) {
        if (trace && event.type === "step") say(renderStep(event));
        showStatus(event.type === "draft" ? event.text : "Reading…");
      }
      const result = await run.answer;
      print(`${printable(renderAnswer(result))}\n`);
      history.push(
        { role: "user", content: question },
        { role: "assistant", content: result.text },
      );
    } catch (error) {
      const { code, message } = asSelfRagError(error);
      if (!["aborted", "invalid_input", "too_large"].includes(code)) throw error;
      say(code === "aborted" ? "Stopped." : message);
    } finally {
      answering = undefined;
      clearProgress();
    }
  }

  try {
    lines.prompt();
    for await (const typed of lines) {
      const line = typed.trim();
      if (line === "/quit") break;
      if (line === "/new") history = [];
      else if (line === "/documents") {
        print(printable((await rag.documents()).map(({ source }) => source).join("\n")));
      } else if (/^\/\w*$/.test(line)) say(HELP);
      else if (line) await answer(line);
      if (isOpen) lines.prompt();
    }
  } finally {
    lines.close();
    clearProgress();
  }
}
