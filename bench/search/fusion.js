// How the keyword weight is chosen: on SciFact's training queries and the written questions.
import { readdirSync, readFileSync } from "node:fs";
import { inRepository } from "../../tests/support/paths.js";
import { loadSciFact, ndcg } from "./scifact.js";
import { build, embedAll, mean, passagesOf } from "./support.js";

const folder = inRepository("train/data/written");
const rows = readdirSync(folder).flatMap((file) =>
  readFileSync(`${folder}/${file}`, "utf8").trim().split("\n").map(JSON.parse),
);
const documents = rows.map(({ title, passage }, id) => ({
  id: String(id),
  title,
  blocks: [{ kind: "list", text: passage }],
}));
const asked = rows.flatMap(({ qa }, id) =>
  qa.filter(({ a }) => a).map(({ q, standalone }) => ({ id: String(id), text: standalone ?? q })),
);
const passages = await embedAll((await passagesOf(documents)).map(({ text }) => text));
const questions = await embedAll(asked.map(({ text }) => text));
const { library } = await build(documents, (index) => passages.vectors[index]);
const sciFact = await loadSciFact();

const table = {};
for (const keywordWeight of [0, 0.1, 0.2, 0.3, 0.4, 0.6, 0.9]) {
  const ranks = [];
  for (const [index, { id, text }] of asked.entries()) {
    const found = await library.search(text, questions.vectors[index], { k: 5, keywordWeight });
    ranks.push(found.findIndex(({ document }) => document === id));
  }
  const search = (text, vector) => sciFact.search(text, vector, keywordWeight);
  table[`weight ${keywordWeight}`] = {
    "written, first": +mean(ranks.map((rank) => rank === 0)).toFixed(3),
    "written, top 5": +mean(ranks.map((rank) => rank >= 0)).toFixed(3),
    "SciFact nDCG@10": +(await ndcg("train_queries", search)).toFixed(3),
  };
}
console.table(table);
