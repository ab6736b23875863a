/** `ask`, `search` and `verify`: one query or a batch, on documents or a library. */
import { asSelfRagError, invalid } from "../error";
import type { AskOptions, OpenOptions, SelfRag } from "../index";
import { type AskingOptions, chatCommand } from "./chat";
import { type DocumentOptions, withDocuments } from "./documents";
import { print, printable, say, showProgress } from "./progress";
import { renderAnswer, renderPassages, renderSentences, renderStep } from "./render";
import { parseRow, readLines } from "./rows";

interface Options extends DocumentOptions {
  json?: boolean;
  batch?: string;
}

interface Query<Row, Result> {
  /** What the command's argument is called, and what was given for it. */
  argument: [name: string, value: string | undefined];
  needsDocuments: boolean;
  preload?: OpenOptions["preload"];
  vectors?: DocumentOptions["vectors"];
  single: Row;
  run(rag: SelfRag, row: Row): Promise<Result>;
  render(result: Result): string;
}

export function askCommand(question: string, options: Options & AskingOptions) {
  const { mode, trace, batch, json } = options;
  if (question === undefined && !batch && !json && process.stdin.isTTY) return chatCommand(options);
  return execute(options, {
    argument: ["question", question],
    needsDocuments: mode !== "never",
    single: { question } as { question: string } & Pick<AskOptions, "history">,
    vectors: batch ? "all" : "some",
    async run(rag, { question, history }) {
      async function ask() {
        const run = rag.ask(question, { history, mode });
        for await (const event of run) if (trace && event.type === "step") say(renderStep(event));
        return run.answer;
      }
      const answer = await ask();
      return answer.reason === "indexing" ? onceIndexed(rag, ask) : answer;
    },
    render: renderAnswer,
  });
}

export function searchCommand(query: string, options: Options & { k: number; keywords?: boolean }) {
  return execute(options, {
    argument: ["query", query],
    needsDocuments: true,
    preload: options.keywords ? "none" : false,
    vectors: options.keywords ? "none" : "all",
    single: { query },
    run: (rag, { query }) => rag.search(query, { k: options.k, keywordsOnly: options.keywords }),
    render: ({ passages }) => renderPassages(passages),
  });
}

export function verifyCommand(claim: string, options: Options & { passage?: string }) {
  return execute(options, {
    argument: ["text", claim],
    needsDocuments: options.passage === undefined && !options.batch,
    single: { claim } as { claim: string; passage?: string },
    vectors: options.batch ? "all" : "some",
    async run(rag, row) {
      const passage = row.passage ?? options.passage;
      if (passage === undefined && !options.docs && !options.library) {
        throw invalid('The row has no "passage". Add one, or give --docs or --library.');
      }
      const verify = () => rag.verify(row.claim, { passage });
      const isEarly = passage === undefined && (await rag.status()).library.waiting > 0;
      const checked = await verify();
      const isSilent = checked.sentences.some(({ finding }) => finding === "unstated");
      return isEarly && isSilent ? onceIndexed(rag, verify) : checked;
    },
    render: ({ sentences }) => renderSentences(sentences),
  });
}

async function onceIndexed<Result>(rag: SelfRag, again: () => Promise<Result>): Promise<Result> {
  say("Its keywords found no answer. Indexing the rest, to search by meaning.");
  await rag.finishIndexing({ onProgress: showProgress });
  return again();
}

async function execute<Row, Result>(options: Options, query: Query<Row, Result>): Promise<void> {
  const { docs, library, json, batch } = options;
  const [name, value] = query.argument;
  // Whatever can be refused is refused before the model is fetched.
  if (batch && value !== undefined) throw invalid(`Give a ${name} or --batch, not both.`);
  if (!batch && !value?.trim()) {
    throw invalid(
      `The ${name} is ${value === undefined ? "missing" : "empty"}. Give it first, in quotes.`,
    );
  }
  if (query.needsDocuments && !docs && !library) {
    throw invalid("There are no documents. Give --docs PATH or --library FILE.");
  }
  const lines = batch ? await readLines(batch) : undefined;

  const work = async (rag: SelfRag) => {
    if (!lines) {
      const result = await query.run(rag, query.single);
      return print(json ? JSON.stringify(result, null, 2) : printable(query.render(result)));
    }
    for (const line of lines) {
      let id: unknown = null;
      try {
        const row = parseRow<Row>(line);
        id = row.id ?? null;
        print(JSON.stringify({ id, ...(await query.run(rag, row)) }));
      } catch (error) {
        const { code, message } = asSelfRagError(error);
        if (code !== "invalid_input" && code !== "too_large") throw error;
        say(`selfrag: ${batch}, line ${line.number}: ${message}`);
        print(JSON.stringify({ id, error: { code, message } }));
        process.exitCode = 1;
      }
    }
  };
  await withDocuments({ ...options, vectors: query.vectors }, work, query.preload);
}
