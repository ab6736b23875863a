import { signal, useSignal } from "@preact/signals";
import { cancelDownload, chooseAgain, openTier, phase, start, status } from "../library/session";
import { isKept, isSameModel, kept } from "../model/kept";
import { inUse, loadedBefore, loading, setback, standby, tier, tiers } from "../model/model";
import type { Loading } from "../model/progress";
import type { Tier } from "../site";
import { BACKENDS, count, size } from "../words";

/** The choice is on show, and the model in use goes on until another is taken. */
export const isChanging = signal(false);

const LARGE_BYTES = 500e6;

const ABOUT: Record<string, string> = {
  large: "Right most often, and several times slower. For a computer with 8 GB of memory or more.",
  base: "Right more often than small. For a laptop or a desktop.",
  small:
    "Quicker, right less often, and never sure of an answer. For a device that can hold no other.",
};

/** Whatever stands between the user and an answer: a choice, a download or a failure. */
export function Setup() {
  const now = phase.value;
  if (now.name === "choosing") return <Choice crashed={now.crashed} />;
  if (now.name === "failed") return <Failure message={now.message} />;
  if (isChanging.value) return <Choice />;
  const isFetching = now.name === "loading" && !inUse.value && !setback.value;
  if (isFetching && tier.value && !isKept(tier.value)) return <Download {...loading.value} />;
  return setback.value && inUse.value ? <Setback reason={setback.value} /> : null;
}

function Choice({ crashed }: { crashed?: string }) {
  const smallest = tiers.value.toSorted((a, b) => a.bytes - b.bytes)[0];
  const tooLarge = tiers.value.find((it) => it.name === crashed)?.bytes ?? Infinity;
  const advised = tiers.value.find((it) => it.bytes < tooLarge && fitsDevice(it)) ?? smallest;
  const isRecommended = tiers.value.length > 1 && advised?.name !== "small";
  const linked = new URLSearchParams(location.search).get("model");
  const first = inUse.value?.name ?? linked;
  const picked = useSignal((!crashed && tiers.value.find((it) => it.name === first)) || advised);
  const { name, bytes } = picked.value as Tier;
  function take() {
    isChanging.value = false;
    if (!isSameModel(picked.value, inUse.value)) openTier(name);
  }
  return (
    <section class="card setup" aria-labelledby="setup">
      <h2 id="setup">Choose a model to run on this device</h2>
      {crashed && (
        <p class="error" role="alert">
          The page stopped while it loaded the {crashed} model. This device may lack the memory.
        </p>
      )}
      <p>
        It is downloaded once, with two small models for search, and kept in this browser. After
        that the app works offline. Your documents and questions are never sent anywhere.
      </p>
      <div class="tiers" role="radiogroup" aria-labelledby="setup">
        {tiers.value.map((it) => (
          <label key={it.name}>
            <input
              type="radio"
              name="tier"
              checked={it.name === name}
              onChange={() => (picked.value = it)}
            />
            <span>
              <strong>{it.name}</strong> {size(it.bytes)}{" "}
              {it === advised && isRecommended && <span class="tag">Recommended</span>}
              <span class="note">{ABOUT[it.name]}</span>
            </span>
          </label>
        ))}
      </div>
      <div class="buttons">
        <button class="primary" onClick={take}>
          {isKept(picked.value as Tier) ? "Start" : `Download ${size(bytes)} and start`}
        </button>
        {isChanging.value && <button onClick={() => (isChanging.value = false)}>Cancel</button>}
      </div>
    </section>
  );
}

/** Only Chromium says how much memory there is. Elsewhere a computer is taken to have 4 GB. */
function fitsDevice({ bytes }: Tier): boolean {
  const { deviceMemory = 4 } = navigator as { deviceMemory?: number };
  const isPhone = matchMedia("(pointer: coarse) and (width < 48rem)").matches;
  return !isPhone && deviceMemory >= (bytes > LARGE_BYTES ? 8 : 4);
}

function Download({ done = 0, total = tier.value?.bytes ?? 0, msLeft }: Partial<Loading>) {
  const isNewer = kept.value.some(({ name }) => name === tier.value?.name);
  return (
    <section class="card setup" aria-labelledby="setup">
      <div class="row">
        <h2 id="setup">Downloading the {tier.value?.name} model</h2>
        <button onClick={cancelDownload}>Cancel</button>
      </div>
      <progress aria-labelledby="setup" value={done} max={total} />
      <p class="row figure">
        <span>
          {size(done)} of {size(total)}
        </span>
        {msLeft !== undefined && <span>about {roughly(msLeft / 1000)} left</span>}
      </p>
      <p class="note">
        {isNewer && "The site has a new version. "}
        {!isNewer && wasHere() && "The browser has cleared it, or had no room to keep it. "}
        You can ask or add files now. They start when the model is here.
        {standby.value && ` Cancel goes back to the ${standby.value.name} model that you have.`}
      </p>
    </section>
  );
}

function wasHere(): boolean {
  return loadedBefore.value.split("/").includes(tier.value?.name ?? "-");
}

function Setback({ reason }: { reason: string }) {
  const isSameTier = inUse.value?.name === tier.value?.name;
  return (
    <section class="remark row setback" role="status">
      <p>
        The {isSameTier && "new "}
        {tier.value?.name} model is not here, so the {isSameTier ? "earlier" : inUse.value?.name}{" "}
        one answers. <span class="note">{reason}</span>
      </p>
      <button onClick={start}>Try again</button>
    </section>
  );
}

function roughly(seconds: number): string {
  if (seconds >= 60) return count(Math.round(seconds / 60), "minute");
  return count(Math.max(1, Math.round(seconds)), "second");
}

function Failure({ message }: { message: string }) {
  return (
    <section class="card setup" aria-labelledby="setup">
      <h2 id="setup">Could not start</h2>
      <p class="error" role="alert">
        {message}
      </p>
      <div class="buttons">
        <button class="primary" onClick={start}>
          Try again
        </button>
        {tiers.value.length > 1 && <button onClick={() => chooseAgain()}>Choose a model</button>}
      </div>
    </section>
  );
}

export function ModelState() {
  const now = phase.value;
  const { model, backend = "cpu" } = status.value ?? {};
  const words = {
    starting: "Opening…",
    choosing: "No model yet",
    loading: loading.value ? "Loading the model…" : "Opening…",
    failed: "Could not start",
    ready: `Ready: ${model?.tier} model on ${BACKENDS[backend]}`,
  };
  return (
    <div class={`model ${now.name}`}>
      <p role="status">{words[now.name]}</p>
      {loading.value && (
        <progress
          aria-label="Loading the model"
          value={loading.value.done}
          max={loading.value.total}
        />
      )}
    </div>
  );
}
