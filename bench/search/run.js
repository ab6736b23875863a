// Usage: node --import tsx bench/search/run.js [evidence] [scifact] [squad] [scale]
import { readFileSync } from "node:fs";
import { SelfRag } from "../../pkg/dist/node.js";
import { Finder } from "../../pkg/src/cli/folders/find.ts";
import { sync } from "../../pkg/src/cli/folders/sync.ts";
import { holds } from "../../pkg/src/cli/eval/marks.ts";
import { inShared, SMALL } from "../../tests/support/paths.js";
import { oramaOf } from "./orama.js";
import { DEPTH, loadSciFact, ndcg } from "./scifact.js";
import {
  build,
  embedAll,
  instantiate,
  mean,
  medianMs,
  round,
  passagesOf,
  readSet,
  syntheticVectors,
} from "./support.js";

const QUERIES = 300;

/** Through the public API. A follow-up is searched for with the question before it. */
async function evidence() {
  const lines = readFileSync(inShared("questions/dev.jsonl"), "utf8").trim().split("\n");
  const rows = lines.map(JSON.parse).filter((row) => row.evidence);
  const [ranks, missed] = [[], []];
  for (const docs of new Set(rows.map((row) => row.docs))) {
    const rag = await SelfRag.open({ model: SMALL, preload: false });
    await sync(rag, await (await Finder.open([inShared("documents", docs)])).list());
    for (const row of rows.filter((row) => row.docs === docs)) {
      const earlier = row.history?.findLast(({ role }) => role === "user").content ?? "";
      const { passages } = await rag.search(`${earlier} ${row.question}`.trim(), { k: 5 });
      ranks.push(passages.findIndex(({ text }) => holds(text, row.evidence)));
      if (ranks.at(-1) < 0) missed.push(row.id);
    }
    await rag.close();
  }
  const within = (count) => mean(ranks.map((rank) => rank >= 0 && rank < count));
  return { rows: ranks.length, first: within(1), top5: within(5), missed };
}

async function scifact() {
  const { passages, vectors, search } = await loadSciFact();
  const orama = await oramaOf(passages, vectors);
  return {
    ours: await ndcg("dev_queries", search),
    orama: await ndcg("dev_queries", (text, vector) => orama(text, vector, DEPTH)),
  };
}

/** Each of SQuAD's passages stays one passage here, unless it is very long. */
function squadDocuments(rows, prefix = "") {
  const documents = new Map();
  for (const { title, passage } of rows) {
    if (!documents.has(title)) documents.set(title, { id: prefix + title, title, blocks: [] });
    documents.get(title).blocks.push({ kind: "row", text: passage });
  }
  return [...documents.values()];
}

async function squadQueries() {
  const rows = readSet("squad2/dev").filter(({ answerable }) => answerable);
  const texts = rows
    .filter((_, at) => at % 19 === 0)
    .slice(0, QUERIES)
    .map((it) => it.question);
  const { vectors } = await embedAll(texts);
  return texts.map((text, index) => ({ text, vector: vectors[index] }));
}

async function reopen(store) {
  const wasm = await instantiate();
  const [before, start] = [wasm.memory.buffer.byteLength, performance.now()];
  const library = await wasm.Library.open(store, "bench");
  const ms = performance.now() - start;
  return {
    ms,
    bytes: wasm.memory.buffer.byteLength - before,
    waiting: await library.countWaiting({}),
  };
}

async function squad() {
  const documents = squadDocuments(readSet("squad2/corpus"));
  const passages = await passagesOf(documents);
  const [embedded, queries] = [await embedAll(passages.map((it) => it.text)), await squadQueries()];
  const { library, store, ms } = await build(documents, (index) => embedded.vectors[index]);

  const recalls = [];
  for (const { vector } of queries) {
    const nearest = async (exact) =>
      (await library.search("", vector, { k: 10, exact })).map(
        (it) => `${it.document} ${it.start}`,
      );
    const [found, truth] = [await nearest(false), await nearest(true)];
    recalls.push(mean(truth.map((passage) => found.includes(passage))));
  }
  const orama = await oramaOf(passages, embedded.vectors);
  const reopened = await reopen(store);
  return {
    passages: passages.length,
    recallAt10: mean(recalls),
    queryMs: await medianMs(queries, (it) => library.search(it.text, it.vector, { k: 10 })),
    oramaQueryMs: await medianMs(queries, (it) => orama(it.text, it.vector, 10)),
    embedMs: embedded.ms,
    indexMs: ms,
    reopenMs: reopened.ms,
    embeddedAgain: reopened.waiting,
  };
}

/** SQuAD's text over again, with synthetic vectors: seeded mixtures of 24 random directions. */
async function scale() {
  const synthetic = syntheticVectors();
  const corpus = readSet("squad2/corpus").filter(({ passage }) => passage.length < 1500);
  const queries = (await squadQueries()).map(({ text }) => ({ text, vector: synthetic() }));
  const figures = {};
  for (const count of [10_000, 100_000]) {
    const documents = [];
    for (let done = 0; done < count; done += corpus.length) {
      documents.push(...squadDocuments(corpus.slice(0, count - done), `${done} `));
    }
    const vectors = Array.from({ length: count * 1.01 }, synthetic);
    const { library, store, passages, ms } = await build(documents, (index) => vectors[index]);
    figures[passages] = {
      buildMs: ms,
      queryMs: await medianMs(queries, (it) => library.search(it.text, it.vector, { k: 10 })),
      bytesAPassage: (await reopen(store)).bytes / passages,
    };
  }
  return figures;
}

const benchmarks = { evidence, scifact, squad, scale };
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(benchmarks)) {
  console.log(name, JSON.stringify(await benchmarks[name](), round));
}
