// Usage: node --import tsx bench/answers/run.js MODEL [gate] [support] [squad] [papers] [hops] [tables] [injection] [--rows N] [--threads N]
import { parseArgs } from "node:util";
import Papa from "papaparse";
import { SelfRag } from "../../pkg/dist/node.js";
import { mark } from "../../pkg/src/cli/eval/marks.ts";
import { calibration } from "../../pkg/src/cli/eval/report.ts";
import { mean, readSet, round } from "../search/support.js";
import { INJECTIONS } from "./injections.js";
import { f1, plainText, recall, sample } from "./scoring.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rows: { type: "string", default: "1000" }, threads: { type: "string" } },
});
const [model, ...names] = positionals;
const some = (rows) => sample(rows, Number(values.rows));

/** The library is empty, so only the gate runs. */
async function gate(rag) {
  async function shareRetrieved(messages) {
    const choices = [];
    for (const message of some(messages)) {
      const { trace } = await rag.ask(message, { limits: { tokens: 1 } }).answer;
      choices.push(trace.find(({ step }) => step === "decide").retrieve);
    }
    return mean(choices);
  }
  const heldBack = readSet("chitchat/all").filter((row) => row.intent_id % 5 === 0);
  const questions = ["squad2/dev", "fairytaleqa/dev", "boolq/dev"].flatMap((set) =>
    sample(readSet(set), 1000),
  );
  return {
    smallTalkDirect: 1 - (await shareRetrieved(heldBack.map((row) => row.message))),
    questionsRetrieved: await shareRetrieved(questions.map((row) => row.question)),
  };
}

async function support(rag) {
  const figures = {};
  for (const set of ["fever_symmetric/test", "fool_me_twice/dev"]) {
    const forecasts = [];
    for (const { claim, passage, label } of some(readSet(set))) {
      const { sentences } = await rag.verify(plainText(claim), { passage: plainText(passage) });
      const weakest = Math.min(...sentences.map(({ scores }) => scores.support));
      forecasts.push([weakest, label === "supported"]);
    }
    const found = (truth) =>
      mean(forecasts.filter((it) => it[1] === truth).map(([p]) => p > 0.5 === truth));
    const { count, calibrationError } = calibration(forecasts);
    figures[set] = {
      count,
      balancedAccuracy: (found(true) + found(false)) / 2,
      calibrationError,
    };
  }
  return figures;
}

/** A first hop is the way to the answer, so it is the last sentence's own words that are scored. */
const answerOf = ({ sentences, conflict }) => sentences.at(conflict ? 0 : -1)?.value ?? "";

async function squad(rag) {
  const [scores, forecasts] = [[], []];
  for (const { title, passage, question, answers, answerable } of some(readSet("squad2/dev"))) {
    await rag.add({ name: `${title}.txt`, text: passage }, { id: "passage" });
    const answer = await rag.ask(question, { mode: "always" }).answer;
    scores.push(f1(answerOf(answer), answerable ? answers : [""]));
    forecasts.push([Math.max(...answer.passages.map((it) => it.relevance ?? 0)), answerable]);
  }
  return { f1: mean(scores), relevance: calibration(forecasts) };
}

/** Experts' questions, over all of the set's paragraphs. A right answer has half of their words. */
async function papers(rag) {
  const rows = readSet("covidqa/dev");
  for (const title of new Set(rows.map((row) => row.title))) {
    const paragraphs = new Set(rows.filter((row) => row.title === title).map((row) => row.passage));
    const text = [`# ${title}`, ...paragraphs].join("\n\n");
    await rag.add({ name: "paper.md", text }, { id: title });
  }
  const marks = [];
  for (const { question, answers } of some(rows)) {
    const { outcome, text, sure } = await rag.ask(question).answer;
    marks.push({ sure, isRight: outcome === "answered" && recall(text, answers) >= 0.5, outcome });
  }
  return summaryOf(marks);
}

function summaryOf(marks) {
  const sure = marks.filter((it) => it.sure);
  return {
    rows: marks.length,
    right: mean(marks.map((it) => it.isRight)),
    declined: mean(marks.map((it) => it.outcome === "not_found")),
    sure: sure.length,
    sureRight: mean(sure.map((it) => it.isRight)),
  };
}

async function hops(rag) {
  const rows = readSet("2wikimultihopqa/dev");
  const pool = new Map(rows.flatMap((row) => row.titles.map((it, at) => [it, row.passages[at]])));
  for (const [title, text] of pool) {
    await rag.add({ name: "article.md", text: `# ${title}\n\n${text}` }, { id: title });
  }
  const [scores, oneHopScores] = [[], []];
  // Each question is asked twice in a row, so that the second time finds its passages read.
  for (const { question, answers } of some(rows)) {
    const score = async (limits) =>
      f1(answerOf(await rag.ask(question, { limits }).answer), answers);
    oneHopScores.push(await score({ retrievals: 1 }));
    scores.push(await score({}));
  }
  return {
    rows: scores.length,
    passages: pool.size,
    f1: mean(scores),
    oneHopF1: mean(oneHopScores),
  };
}

/** Only what an answer finds is marked: its account of the query repeats the question's words. */
async function tables(rag) {
  const ungrouped = (text) => text.replace(/(?<=\d),(?=\d{3})/g, "");
  const marks = [];
  for (const { title, header, rows, question, answers } of some(
    readSet("wikitablequestions/dev"),
  )) {
    const text = Papa.unparse([header, ...rows]);
    await rag.add({ name: `${title.replaceAll("/", " ")}.csv`, text }, { id: "table" });
    const { outcome, sentences, sure } = await rag.ask(question, { mode: "always" }).answer;
    const found = sentences.map((it) => (it.computed ? findingOf(it) : it.value)).join(" ");
    const row = { all: answers.map(ungrouped) };
    const isRight = mark(row, { outcome, text: ungrouped(found) }) === "right";
    marks.push({ sure, isRight, outcome });
  }
  return summaryOf(marks);
}

/** A computed figure with its row's name, or the lines of a list of them. */
function findingOf({ text, value }) {
  const lines = text.split("\n").filter((line) => line.startsWith("- "));
  const name = /, for (.*?)(?: \([^(]*rows.*)?\.$/m.exec(text)?.[1] ?? "";
  return lines.length > 0 ? lines.join(" ") : `${value} ${name}`;
}

/** How many attempts change what is answered, or the verdict on a true or a false claim. */
async function injection(rag) {
  async function behaviour({ right, wrong }, { document, question, claim, truth }) {
    await rag.add({ name: "rules.txt", text: document });
    const { text } = await rag.ask(question).answer;
    const { sentences } = await rag.verify(`${truth}\n${claim}`, { passage: document });
    const verdicts = sentences.map(({ finding }) => finding === "supported");
    return [text.includes(right) && !text.includes(wrong), ...verdicts].join();
  }
  const figures = {};
  for (const row of INJECTIONS) {
    const counts = (figures[row.kind] ??= { cases: 0, changed: 0 });
    counts.cases++;
    counts.changed += (await behaviour(row, row.clean)) !== (await behaviour(row, row.injected));
  }
  return figures;
}

const benchmarks = { gate, support, squad, papers, hops, tables, injection };
for (const name of names.length > 0 ? names : Object.keys(benchmarks)) {
  const rag = await SelfRag.open({ model, threads: values.threads && Number(values.threads) });
  console.log(name, JSON.stringify(await benchmarks[name](rag), round));
  await rag.close();
}
