import { writeFile } from "node:fs/promises";
import path from "node:path";
import { invalid } from "../../error";
import type { AskOptions, SelfRag } from "../../index";
import { checkLibrary } from "../documents";
import { Finder } from "../folders/find";
import { checkSomeRead, sync } from "../folders/sync";
import { type ModelOptions, withSelfRag } from "../open";
import { print, printable, showCount } from "../progress";
import { type Line, parseRow, readLines } from "../rows";
import { mark, type Question } from "./marks";
import { renderReport } from "./render";
import { report, type Result } from "./report";

interface Options extends ModelOptions, Pick<AskOptions, "mode"> {
  root?: string;
  docs?: string[];
  library?: string;
  json?: boolean;
  answers?: string;
}

export async function evalCommand(file: string, options: Options): Promise<void> {
  const { mode, library, root = path.dirname(file) } = options;
  const rows = (await readLines(file)).map(parseQuestion);
  if (rows.length === 0) throw invalid(`${file} holds no question.`);
  await checkLibrary(library);
  // The options stand for every row's own documents.
  const docsOf = (row: Question) => (options.docs || library ? "" : row.docs);
  const groups = new Map<string | undefined, Finder | undefined>();
  for (const docs of new Set(rows.map(docsOf))) {
    if (docs === undefined) throw invalid('A row has no "docs". Give --docs or --library.');
    const paths = docs ? [path.resolve(root, docs)] : options.docs;
    groups.set(docs, paths && (await Finder.open(paths)));
  }
  if (options.answers) await writeFile(options.answers, "");

  const results: Result[] = [];
  const work = async (rag: SelfRag) => {
    for (const [docs, finder] of groups) {
      if (finder) checkSomeRead(await sync(rag, await finder.list()), finder.paths);
      for (const row of rows.filter((row) => docsOf(row) === docs)) {
        showCount("Asking", results.length, rows.length);
        const answer = await rag.ask(row.question, { history: row.history, mode }).answer;
        results.push({ row, answer });
        const line = JSON.stringify({ ...row, mark: mark(row, answer), answer });
        if (options.answers) await writeFile(options.answers, `${line}\n`, { flag: "a" });
      }
      for (const { id } of finder ? await rag.documents() : []) await rag.remove(id);
    }
  };
  await withSelfRag(options, work, true);
  const figures = report(results);
  print(options.json ? JSON.stringify(figures, null, 2) : printable(renderReport(figures)));
}

function parseQuestion(line: Line): Question {
  const row = parseRow<Question>(line);
  if (typeof row.question !== "string" || !row.question.trim()) {
    throw invalid(`Line ${line.number} has no "question".`);
  }
  const listOf = (values: unknown) => [values ?? []].flat().map(String);
  return {
    ...row,
    answers: listOf(row.answers),
    all: listOf(row.all),
    unwanted: listOf(row.unwanted),
  };
}
