// Usage: node --import tsx bench/answers/rules.js ANSWERS...
// What each rule of the loop is worth, from files that `selfrag eval --answers` wrote. A trace holds
// all that the model thought, so the answer with a rule switched off can be read from it.
import { readFileSync } from "node:fs";
import { mark } from "../../pkg/src/cli/eval/marks.ts";

const DECLINED = { outcome: "not_found", text: "" };
const said = (text) => (text === undefined ? DECLINED : { outcome: "answered", text });
const stepsOf = ({ trace }, name) => trace.filter(({ step }) => step === name);
const isOneLookup = (answer) => stepsOf(answer, "retrieve").length === 1 && !answer.conflict;

/** The best draft among those that `isKept`, in the model's own words. */
function best(answer, isKept) {
  const drafts = stepsOf(answer, "generate").filter(isKept);
  return said(drafts.toSorted((a, b) => b.score - a.score)[0]?.text);
}

/** Each gives the answer with the rule and without it, or nothing where the rule had no say. */
function choosing(isKept) {
  return (answer) => {
    const pair = [best(answer, (it) => !it.dropped), best(answer, (it) => isKept(it, answer))];
    return isOneLookup(answer) && pair[0].text !== pair[1].text && pair;
  };
}

const dropping = (reason) => choosing(({ dropped }) => !dropped || dropped === reason);
const reading = (count) => choosing(({ dropped, passage }) => !dropped && passage < count);

const RULES = {
  "drop the unsupported": dropping("unsupported"),
  "drop an invented number": dropping("number_not_in_source"),
  "drop what says nothing": dropping("says_nothing"),
  "read past the first passage": reading(1),
  "read past the second passage": reading(2),
  "widen to the sentence or section": (answer) => {
    const [only, ...more] = answer.sentences;
    const isWidened = only?.scores && more.length === 0 && only.value !== only.text;
    return isWidened && [answer, said(only.value)];
  },
  "go on after a sentence": (answer) => {
    const [first] = stepsOf(answer, "select");
    const goesOn = stepsOf(answer, "generate").some(
      (it) => it.text === first?.text && it.next !== "stop",
    );
    const values = answer.sentences.map((it) => it.value).join(". ") || undefined;
    return (
      goesOn && stepsOf(answer, "plan")[0].lookups.length === 1 && [said(values), said(first.text)]
    );
  },
  "show a conflict": (answer) => answer.conflict && [answer, said(answer.sentences[0].text)],
};

const rows = process.argv
  .slice(2)
  .flatMap((file) => readFileSync(file, "utf8").trim().split("\n").map(JSON.parse))
  .filter((row) => row.answer);
const table = Object.entries(RULES).map(([rule, replay]) => {
  const marks = rows.map((row) => (replay(row.answer) || []).map((it) => mark(row, it)));
  const gain = (wanted) =>
    marks.reduce((sum, [on, off]) => sum + (on === wanted) - (off === wanted), 0);
  const touched = marks.filter((it) => it.length > 0).length;
  return { rule, rows: touched, right: gain("right"), wrong: gain("wrong") };
});
console.table(table);
