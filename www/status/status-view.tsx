import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { awaited } from "../adding/queue";
import { chooseAgain, status } from "../library/session";
import { turns } from "../library/turns";
import { isKept, kept, removeAllModels, removeModel, surveyModels } from "../model/kept";
import { inUse, loadedBefore, tier, tiers } from "../model/model";
import { fetchReaders, missingBytes, surveyReaders } from "../offline/readers";
import type { Tier } from "../site";
import { Bar } from "../ui/bar";
import { inquire } from "../ui/dialog";
import { toast, warn } from "../ui/notices";
import { offline } from "../updates";
import { count, seconds, size } from "../words";
import { isChanging } from "./setup";
import { type Counts, tally } from "./tally";

export function StatusView() {
  return (
    <div class="view">
      <div class="heading">
        <h2>Status</h2>
        <a href="speed/index.html">Measure this device's speed</a>
      </div>
      <div class="panels">
        <Model />
        <Storage />
      </div>
      <Reflection />
    </div>
  );
}

function Model() {
  const now = status.value;
  const isBusy = awaited.value > 0;
  const model = inUse.value ?? tier.value;
  const unused = kept.value.filter(({ name }) => name !== model?.name);
  return (
    <section class="card">
      <h3>Model</h3>
      <Facts
        facts={{
          Tier: model ? `${model.name}, ${size(model.bytes)}` : "None chosen",
          "Back end":
            now && (now.backend === "cpu" ? `CPU, ${count(now.threads, "thread")}` : "WebGPU"),
          Memory: now && size(now.memoryBytes),
        }}
      />
      <p class="note">{now?.reason}</p>
      <div class="buttons">
        {tiers.value.length > 1 && (
          <button disabled={isBusy || !tier.value} onClick={changeModel}>
            Change the model
          </button>
        )}
        {unused.map((it) => (
          <button key={it.name} onClick={() => removeUnused(it).catch(warn)}>
            Remove {it.name}, which is not in use
          </button>
        ))}
        <button disabled={isBusy} onClick={() => removeModels().catch(warn)}>
          Remove downloads
        </button>
      </div>
    </section>
  );
}

function changeModel(): void {
  isChanging.value = true;
  requestAnimationFrame(() => document.querySelector<HTMLElement>(".setup :checked")?.focus());
}

async function removeUnused(unused: Tier): Promise<void> {
  await removeModel(unused);
  loadedBefore.value = loadedBefore.value.replace(`${unused.name}/`, "");
  toast(`Removed the ${unused.name} model.`);
}

async function removeModels(): Promise<void> {
  const warning = <p>Documents and conversations stay. The next answer needs a download again.</p>;
  if (!(await inquire("Remove the downloaded models?", "Remove", warning))) return;
  chooseAgain();
  await removeAllModels();
  loadedBefore.value = "";
  toast("Removed the models.");
}

function Storage() {
  const found = useSignal<[StorageEstimate, boolean] | undefined>(undefined);
  useEffect(() => {
    const read = async () =>
      Promise.all([navigator.storage.estimate(), navigator.storage.persisted()]);
    read().then(
      (it) => (found.value = it),
      () => undefined,
    );
  }, [status.value, kept.value]);
  useEffect(() => void surveyModels(), []);
  useEffect(() => void surveyReaders(), [offline.value, status.value]);
  const [{ usage, quota }, isPersisted] = found.value ?? [{} as StorageEstimate];
  const { documents, passages = 0 } = status.value?.library ?? {};
  return (
    <section class="card">
      <h3>Storage</h3>
      <Facts
        facts={{
          Used: usage === undefined ? "Not known" : `${size(usage)} of ${size(quota ?? 0)}`,
          Library:
            documents === undefined
              ? ""
              : `${count(documents, "document")}, ${count(passages, "passage")}`,
          Offline: describeOffline(),
        }}
      />
      <p class="note">
        {isPersisted
          ? "This browser has agreed to keep your documents."
          : "This browser has not agreed to keep your documents, and may clear them if space runs low. Installing the app makes that less likely, and Documents has a backup."}
      </p>
      {missingBytes.value > 0 && (
        <div class="row">
          <p class="note">Scans and some formats need a connection the first time.</p>
          <button onClick={() => fetchReaders().catch(warn)}>
            Fetch {size(missingBytes.value)} now
          </button>
        </div>
      )}
    </section>
  );
}

function describeOffline(): string {
  if (offline.value !== "Ready") return offline.value;
  if (inUse.value && !isKept(inUse.value)) return "No: there was no room to keep the model";
  return kept.value.length > 0 ? "Ready" : "Needs a model";
}

function Facts({ facts }: { facts: Record<string, string | undefined> }) {
  const known = Object.entries(facts).filter(([, fact]) => fact);
  return <dl>{known.map(([name, fact]) => [<dt>{name}</dt>, <dd>{fact}</dd>])}</dl>;
}

function Reflection() {
  const answers = turns.value.flatMap(({ answer }) => answer ?? []);
  const times = answers.map(({ stats }) => stats.ms).sort((a, b) => a - b);
  const median = times[times.length >> 1];
  return (
    <>
      <div>
        <h3>Reflection tokens and retrievals</h3>
        <p class="note">
          {median === undefined
            ? "Ask a question, and the model's decisions are counted here."
            : `Over the ${count(answers.length, "answer")} in your conversations. The median took ${seconds(median)}.`}
        </p>
      </div>
      {answers.length > 0 && (
        <div class="panels">
          {Object.entries(tally(answers)).map(([name, counts]) => (
            <Chart key={name} name={name} counts={counts} />
          ))}
        </div>
      )}
    </>
  );
}

function Chart({ name, counts }: { name: string; counts: Counts }) {
  const total = counts.reduce((sum, [, times]) => sum + times, 0);
  return (
    <section class="card chart" aria-label={name}>
      <h4>{name}</h4>
      {counts.map(([label, times]) => (
        <Bar key={label} label={label} share={times / (total || 1)} figure={String(times)} />
      ))}
    </section>
  );
}
