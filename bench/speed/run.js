// Times selfrag beside its peers. `./build.sh bench` prepares what it needs, and runs it.
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { printTable, worstOf } from "./figures.js";
import { RACES } from "./races.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    threads: { type: "string", multiple: true, default: ["1", "2"] },
    share: { type: "string", default: "1" },
    json: { type: "boolean" },
    needs: { type: "boolean" },
  },
});
const names = positionals.length > 0 ? positionals : Object.keys(RACES);
const [threadCounts, share] = [values.threads.map(Number), Number(values.share)];

function refuse(message) {
  console.error(message);
  process.exit(2);
}
for (const name of names) {
  if (!Object.hasOwn(RACES, name)) refuse(`${name} is none of ${Object.keys(RACES).join(", ")}.`);
}
if (!threadCounts.every((it) => Number.isInteger(it) && it > 0)) refuse("--threads takes a count.");
if (!(share > 0 && share <= 1)) refuse("--share takes a number above 0, and at most 1.");

async function run(name) {
  const { race } = await import(`./races/${name}.js`);
  const scaled = (count) => Math.ceil(count * share);
  const results = [];
  for (const threads of RACES[name].isThreadless ? [1] : threadCounts) {
    console.log(`\n${name}, threads: ${threads}`);
    results.push(await race({ threads, scaled }));
  }
  const figures = worstOf(results);
  if (name === "passes" && results.length > 1) {
    const [peer, ours] = [results[0].prompt.ours, results.at(-1).prompt.ours];
    const title = `prompt tokens/s, on ${threadCounts.at(-1)} threads against ${threadCounts[0]}`;
    figures.threads = { title, ours, peer, ratio: ours / peer };
  }
  return figures;
}

if (values.needs) {
  console.log([...new Set(names.flatMap((name) => RACES[name].needs))].join("\n"));
} else {
  console.log(`${cpus()[0].model}, Node ${process.versions.node}. Brackets give a range.`);
  const figures = {};
  for (const name of names) Object.assign(figures, await run(name));
  console.log(`\nEach row at its worst of these threads: ${threadCounts.join(", ")}.`);
  if (share < 1) console.log(`This was a rehearsal, at ${share} of the rounds and sizes.`);
  printTable(figures);
  if (values.json) console.log(JSON.stringify(figures));
}
