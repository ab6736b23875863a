import { SelfRag } from "../selfrag/index.js";
import { measure, seconds } from "./measures.js";

const find =
  /** @type {<K extends keyof HTMLElementTagNameMap>(selector: K | `${K}[${string}]`) => HTMLElementTagNameMap[K]} */ (
    (selector) => document.querySelector(selector)
  );
const [model, backend] = [find("select[name=model]"), find("select[name=backend]")];
const status = find("p[role=status]");
const figure = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** @param {{ name: string, rounds: number[] }} measured */
function show({ name, rounds }) {
  const sorted = rounds.toSorted((a, b) => a - b).map(figure.format);
  const range = sorted.length > 1 ? `${sorted[0]} to ${sorted.at(-1)}` : "";
  const row = find("tbody").insertRow();
  for (const text of [name, sorted[sorted.length >> 1] ?? "not measured", range]) {
    row.insertCell().textContent = text;
  }
  find("table").hidden = false;
}

async function run() {
  const open = () =>
    SelfRag.open({
      model: new URL(`../models/${model.value}/`, location.href),
      backend: /** @type {"auto" | "cpu" | "webgpu"} */ (backend.value),
      onProgress({ name, done, total }) {
        status.textContent = `Loading ${name}: ${Math.floor((100 * done) / total)}%`;
      },
    });
  // The first opening may download, so the second is the one that is timed.
  let rag = await open();
  await rag.close();
  const opening = await seconds(async () => (rag = await open()));
  try {
    status.textContent = "Timing…";
    show({ name: "Seconds to open, cached", rounds: [opening] });
    for await (const measured of measure(rag)) show(measured);
    status.textContent = `Done. ${(await rag.status()).reason}`;
  } finally {
    await rag.close();
  }
}

find("form").addEventListener("submit", async (event) => {
  event.preventDefault();
  find("fieldset").disabled = true;
  find("tbody").replaceChildren();
  await run().catch((/** @type {Error} */ error) => (status.textContent = error.message));
  find("fieldset").disabled = false;
});

/** @type {{ tiers: string[] }} */
const { tiers } = await (await fetch("../site.json")).json();
const isThere = await Promise.all(
  tiers.map(async (it) => (await fetch(`../models/${it}/manifest.json`, { method: "HEAD" })).ok),
);
const offered = tiers.filter((_, at) => isThere[at]);
// The published figures are those of base.
model.append(...offered.map((tier) => new Option(tier, tier, false, tier === "base")));
