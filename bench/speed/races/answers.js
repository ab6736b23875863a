/** Whole questions about real documents, against one unverified call of transformers.js. */
import { mkdirSync, readFileSync } from "node:fs";
import { mark } from "../../../pkg/src/cli/eval/marks.ts";
import { inShared } from "../../../tests/support/paths.js";
import { sample } from "../../answers/scoring.js";
import { mean } from "../../search/support.js";
import { selfrag } from "../command.js";
import { loopOf, packedTiers, TRANSFORMERS } from "../contenders.js";
import { compareTimes, mapValues, percent, short } from "../figures.js";
import { onStage, OUT } from "../stage.js";

const QUESTIONS = 60;
/** It is not in the file, so no cache holds anything that is timed. */
const WARM_UP = { question: "What is the first thing that a new reader should know?" };

/** The same rows on every run, with each kind of question in the share that it has in the file. */
function sampleOf(count) {
  const lines = readFileSync(inShared("questions/real.jsonl"), "utf8").trim().split("\n");
  const byKind = lines.map(JSON.parse).sort((a, b) => a.kind.localeCompare(b.kind));
  return sample(byKind, count);
}

export async function race({ threads, scaled }) {
  const [rows, tiers] = [sampleOf(scaled(QUESTIONS)), packedTiers()];
  const asked = await onStage((open) => askAll(open, threads, tiers, rows));
  const totals = mapValues(asked, totalsOf);
  console.table(mapValues(totals, (total) => mapValues(total, short)));

  const peers = mapValues(TRANSFORMERS, (_, name) => totals[name].seconds);
  function figureOf(tier) {
    const { seconds, right, firstDraft } = totals[tier];
    const figure = compareTimes(`mean seconds for a question, ${tier}`, seconds, peers);
    const peerRight = totals[figure.against].right;
    const accuracy = `of ${rows.length}, ${percent(right)} right against ${percent(peerRight)}`;
    const draft = firstDraft ? `; a first draft after ${short(firstDraft)} s` : "";
    return { ...figure, right, peerRight, note: accuracy + draft };
  }
  return { answer: figureOf("base"), ...(totals.large && { large: figureOf("large") }) };
}

/** By contender, the result of each row. Each question is new to all, so no cache helps. */
async function askAll(open, threads, tiers, rows) {
  const [ours, peers] = [{}, {}];
  for (const tier of tiers) ours[tier] = await open(loopOf(tier), threads);
  for (const [name, peer] of Object.entries(TRANSFORMERS)) peers[name] = await open(peer, threads);

  async function ask({ question, history }) {
    const answers = {};
    for (const tier of tiers) answers[tier] = await ours[tier].answer({ question, history });
    // The peer cannot rewrite a follow-up, so its search gets the question before it too.
    const earlier = history?.findLast(({ role }) => role === "user")?.content ?? "";
    const passages = await ours.base.untimed(["search", `${earlier} ${question}`.trim()]);
    for (const [name, peer] of Object.entries(peers)) {
      answers[name] = await peer.answer({ question, history, passages });
    }
    return answers;
  }

  const results = mapValues({ ...ours, ...peers }, () => []);
  for (const [at, docs] of [...new Set(rows.map((row) => row.docs))].entries()) {
    const library = await libraryOf(docs);
    for (const tier of tiers) await ours[tier].untimed(["useLibrary", library]);
    if (at === 0) await ask(WARM_UP);
    for (const row of rows.filter((row) => row.docs === docs)) {
      for (const [name, answer] of Object.entries(await ask(row))) {
        results[name].push({ ...answer, isRight: mark(row, answer) === "right" });
      }
    }
  }
  return results;
}

/** The file is kept, and `index` brings it up to date. */
async function libraryOf(docs) {
  mkdirSync(`${OUT}/libraries`, { recursive: true });
  await selfrag("index", inShared("corpus", docs), "--out", `${OUT}/libraries/${docs}.selfrag`);
  return `/out/libraries/${docs}.selfrag`;
}

function totalsOf(results) {
  const secondsOf = (some) => mean(some.map(({ ms }) => ms / 1000));
  const declined = results.filter(({ outcome }) => outcome === "not_found");
  return {
    seconds: secondsOf(results),
    "if answered": secondsOf(results.filter((result) => !declined.includes(result))),
    "if declined": secondsOf(declined),
    firstDraft: mean(results.flatMap(({ draftMs }) => (draftMs ? draftMs / 1000 : []))),
    declined: declined.length / results.length,
    right: mean(results.map(({ isRight }) => isRight)),
  };
}
