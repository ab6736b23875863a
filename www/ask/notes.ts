import type { Answer } from "selfrag";
import { enqueue } from "../adding/queue";
import { type Basis, NOTE_PREFIX } from "../library/standing";

export function noteId(turn: string): string {
  return NOTE_PREFIX + turn;
}

export function keepNote(turn: string, question: string, answer: Answer): void {
  // A follow-up means little alone, but the query that was made of it does, unless it is one part's.
  const query = answer.trace.find((it) => it.step === "retrieve")?.query;
  const asked = (!answer.sentences.some((it) => it.part) && query) || question;
  const citations = answer.sentences.flatMap((it) => it.citations);
  const sources = [...new Set(citations.map((it) => it.source))];
  const versions = new Map(citations.map((it) => [it.document, it.version]));
  const restsOn = [...versions].map(([document, version]): Basis => ({ document, version }));
  // A guess is not written down as a fact: its place is taken by the documents' own words.
  const said = answer.sure ? answer.text : [...new Set(citations.map((it) => it.quote))].join("\n");
  enqueue([
    {
      // The last word keeps a question's own ending from being taken for a file's extension.
      name: `${asked.replaceAll("/", " ").slice(0, 80)} (note)`,
      id: noteId(turn),
      content: { text: `Question: ${asked}\n\nAnswer: ${said}` },
      metadata: { generated: true, sources, restsOn },
    },
  ]);
}
