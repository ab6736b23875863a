/** An answer that is kept as a document. Its id marks it, in an export and in old citations too. */
import type { Answer, DocumentInfo } from "selfrag";
import { enqueue } from "./additions";

const PREFIX = "generated-note:";

export function noteId(turn: string): string {
  return PREFIX + turn;
}

export function isNote({ id }: Pick<DocumentInfo, "id">): boolean {
  return id.startsWith(PREFIX);
}

export function keepNote(turn: string, question: string, { text, sentences, trace }: Answer): void {
  // A follow-up means little alone, but the query that was made of it does.
  const asked = trace.find((it) => it.step === "retrieve")?.query || question;
  const sources = [...new Set(sentences.flatMap((it) => it.citations.map((it) => it.source)))];
  // The last word keeps a question's own ending from being taken for a file's extension.
  const name = `${asked.replaceAll("/", " ").slice(0, 80)} (note)`;
  const note = { name, text: `Question: ${asked}\n\nAnswer: ${text}` };
  enqueue([{ name, id: noteId(turn), metadata: { generated: true, sources }, read: () => note }]);
}
