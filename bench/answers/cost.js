// Usage: node --import tsx bench/answers/cost.js MODEL ANSWERS.jsonl (from `selfrag eval --answers`)
// Counts the tokens that the same steps would take if each judgement were a prompted call.
import { readFileSync } from "node:fs";
import { loadPasses } from "../../tests/support/wasm.js";
import { mean } from "../search/support.js";

const [model, file] = process.argv.slice(2);
const { generator } = await loadPasses(model);
const tokens = (...parts) => generator.tokenize(parts.join("\n")).length;

/** Each call is [tokens read, tokens written]. A verdict is one token. */
function promptedCalls({ question, history = [], answer }) {
  const asked = [...history.map(({ content }) => content), question].join("\n");
  return answer.trace.flatMap((step) => {
    const { title, heading, text } = answer.passages[step.passage] ?? {};
    const passage = [title, heading, text].join("\n");
    if (step.step === "decide") return [[tokens("Does this need a search?", asked), 1]];
    if (step.step === "critique") return [[tokens(passage, "Does this answer?", asked), 1]];
    if (step.step !== "generate") return [];
    return [
      [tokens(passage, "Answer from the text above.", asked), tokens(step.text)],
      [tokens(passage, "Does this support the answer?", asked, step.text), 1],
      [tokens("How useful is the answer, from 1 to 5?", asked, step.text), 1],
    ];
  });
}

const rows = readFileSync(file, "utf8").trim().split("\n").map(JSON.parse);
const perQuestion = (count) => Math.round(mean(rows.map(count)));
const prompted = (at) => (row) => promptedCalls(row).reduce((sum, call) => sum + call[at], 0);
console.table({
  "reflection tokens": {
    read: perQuestion(({ answer }) => answer.stats.promptTokens),
    written: perQuestion(({ answer }) => answer.stats.generatedTokens),
  },
  "prompted calls": { read: perQuestion(prompted(0)), written: perQuestion(prompted(1)) },
});
