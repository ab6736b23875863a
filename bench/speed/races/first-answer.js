/** `selfrag ask` on a folder that it has never seen, against `selfrag index` on the same. */
import { mkdirSync, writeFileSync } from "node:fs";
import { mean, readSet } from "../../search/support.js";
import { inScratchFolder, selfrag } from "../command.js";
import { compareTimes, short } from "../figures.js";
import { asMarkdown, pagesOf } from "../pages.js";
import { sample } from "../../answers/scoring.js";

const PAGES = 2000;
const QUESTIONS = 3;

export function race({ threads, scaled }) {
  const pages = pagesOf(scaled(PAGES));
  const held = new Set(pages.flatMap(({ paragraphs }) => paragraphs));
  const rows = ["dev", "train"].flatMap((part) => readSet(`squad2/${part}`));
  const answerable = rows.filter((row) => row.answerable && held.has(row.passage));
  return inScratchFolder(async (folder) => {
    const [docs, options] = [`${folder}/pages`, ["--threads", String(threads)]];
    mkdirSync(docs);
    for (const { name, text } of pages.map(asMarkdown)) writeFileSync(`${docs}/${name}`, text);

    const times = [];
    for (const { question } of sample(answerable, scaled(QUESTIONS))) {
      const asked = await selfrag(
        "ask",
        question,
        "--docs",
        docs,
        "--no-cache",
        "--json",
        ...options,
      );
      console.log(`${JSON.parse(asked.stdout).outcome} after ${short(asked.seconds)} s`);
      times.push(asked.seconds);
    }
    const start = performance.now();
    await selfrag("index", docs, "--out", `${folder}/pages.selfrag`, ...options);
    const whole = { "embedding them all": (performance.now() - start) / 1000 };
    const title = `seconds to a first answer on ${pages.length} new pages`;
    return { firstAnswer: compareTimes(title, mean(times), whole) };
  });
}
