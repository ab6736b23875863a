// What the loop's Rust tests show under a scripted model, here with the real one.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { after, test } from "node:test";
import { SelfRag } from "../../pkg/dist/node.js";
import { BASE, inShared, needsShared } from "../support/paths.js";

const DOCUMENTS = {
  "ferry.md": `# Island ferry

## Sailings

The ferry leaves the north pier twice a day, and never sails on Sundays.

## Fares

A return costs £14. Bicycles travel free.

## Before boarding

Every driver must show these:

- a driving licence
- the booking code
- proof of insurance`,
  "lease.md": "# Lease\n\nThe tenant may end this lease with 30 days' written notice.",
  "amendment.md": "# Lease amendment\n\nThe tenant may end the lease with 60 days' written notice.",
  "stock.csv": "item,shelf,count\nrope,A,12\nbuoy,B,4\noar,B,9\n",
  "film.md": "# Salt Harbour\n\nSalt Harbour is a 1961 drama film directed by Irena Vasko.",
  "vasko.md": "# Irena Vasko\n\nIrena Vasko (1921-1990) was a film-maker. She was born in Tartu.",
};

const rag = await SelfRag.open({ model: BASE });
after(() => rag.close());
for (const [name, text] of Object.entries(DOCUMENTS)) await rag.add({ name, text });

const ask = (question, options) => rag.ask(question, options).answer;
const sourcesOf = ({ sentences }) =>
  sentences.flatMap(({ citations }) => citations[0]?.source ?? []);

async function assertSummarises(question) {
  const answer = await ask(question);
  assert.ok(answer.sentences.length > 1, answer.text);
  assert.deepEqual([...new Set(sourcesOf(answer))], ["ferry.md"]);
}

test("a summary gives cited points from the file that it names", () =>
  assertSummarises("Summarise ferry.md"));

test("so does asking what a file is about", () => assertSummarises("What is ferry.md about?"));

test("a sum over a table is computed, and cites its rows", async () => {
  const { sentences, text } = await ask("What is the total count of all the items in stock?");
  assert.deepEqual([sentences[0]?.value, sentences[0]?.citations.length], ["25", 3], text);
});

test("two questions in one are each answered from their own passage", async () => {
  const { sentences, text } = await ask(
    "How much is a ferry return, and who directed Salt Harbour?",
  );
  assert.deepEqual(sourcesOf({ sentences }), ["ferry.md", "film.md"], text);
  assert.match(text, /£14[^]*Irena Vasko/);
});

test("a summary that names none of several documents asks which", async () => {
  const { reason, text } = await ask("Summarise this document");
  assert.deepEqual([reason, text.includes("ferry.md")], ["ambiguous", true], text);
});

test("a table's cell is looked up", async () => {
  assert.match((await ask("Which shelf is the rope on?")).text, /\bA\b/);
});

test("a list comes back whole", async () => {
  const { text } = await ask("What does a driver have to show?");
  for (const item of ["licence", "booking code", "insurance"]) assert.ok(text.includes(item), text);
});

test("a follow-up leans on the turn before it", async () => {
  const history = [
    { role: "user", content: "Where does the ferry leave from?" },
    { role: "assistant", content: "The north pier" },
  ];
  assert.match((await ask("and how often?", { history })).text, /twice a day/);
});

test("a second hop follows a name that the first found", async () => {
  const answer = await ask("Where was the director of film Salt Harbour born?");
  assert.match(answer.text, /Tartu/);
  assert.deepEqual(sourcesOf(answer), ["film.md", "vasko.md"]);
});

test("a contract and its amendment are both shown", async () => {
  const answer = await ask("How much notice must the tenant give?");
  assert.ok(answer.conflict, answer.text);
  assert.deepEqual(sourcesOf(answer).sort(), ["amendment.md", "lease.md"]);
});

test("a well-known fact is not taken from the model's memory", async () => {
  assert.equal((await ask("What is the capital of France?")).outcome, "not_found");
});

test("a long question in the first person is searched for", async () => {
  const answer = await ask("I'm taking my bike over next week. How much extra will that cost me?");
  assert.ok(answer.stats.retrievals > 0, answer.text);
});

test("a plain answer and a true claim are sure, and a false claim is not", async () => {
  const answer = await ask("How much does a return on the ferry cost?");
  assert.deepEqual([answer.sure, answer.sentences[0].support], [true, "full"], answer.text);
  const { sentences } = await rag.verify("Bicycles travel free. The ferry sails on Sundays.");
  const verdicts = sentences.map(({ sure, finding }) => [sure, finding]);
  assert.deepEqual(verdicts, [
    [true, "supported"],
    [false, "contradicted"],
  ]);
});

test("the second of two mirrored questions gets its own answer", needsShared, async (t) => {
  const mirror = await SelfRag.open({ model: rag });
  t.after(() => mirror.close());
  const folder = inShared("cases/mirror");
  for (const name of readdirSync(folder)) await mirror.add(`${folder}/${name}`);
  const notice = async (who, whom) =>
    (await mirror.ask(`How much notice must the ${who} give the ${whom}?`).answer).sentences[0]
      .value;
  assert.match(await notice("tenant", "landlord"), /^30 days/);
  assert.match(await notice("landlord", "tenant"), /^90 days/);
});

test("a file that is named for one part is not the only one read for another", async (t) => {
  const own = await SelfRag.open({ model: rag });
  t.after(() => own.close());
  await own.add({
    name: "flat-a.txt",
    text: "The rent is 900 a month. The tenant pays for water.",
  });
  await own.add({
    name: "flat-b.txt",
    text: "The rent is 1,400 a month. The owner pays for heat.",
  });
  await own.add({ name: "garage.txt", text: "The garage costs 60 a month." });
  const sources = async (question) => sourcesOf(await own.ask(question).answer);
  assert.deepEqual(
    await sources("What is the rent in flat-a.txt, and what does the garage cost?"),
    ["flat-a.txt", "garage.txt"],
  );
  assert.ok(
    !(await sources("In flat-a.txt, what is the rent and who pays for heat?")).includes(
      "flat-b.txt",
    ),
  );
});
