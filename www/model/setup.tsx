import { useSignal } from "@preact/signals";
import type { Tier } from "../site";
import { BACKENDS, count, size } from "../words";
import { isHeld, loading } from "./model";
import type { Loading } from "./progress";
import { chooseAgain, openTier, phase, start, status, tier, tiers } from "./session";

const ABOUT: Record<string, string> = {
  base: "Right more often. For a laptop or a desktop.",
  small: "Quicker, and right less often. For a phone.",
};

/** Whatever stands between the user and an answer: a choice, a download or a failure. */
export function Setup() {
  const now = phase.value;
  if (now.name === "choosing") return <Choice crashed={now.crashed} />;
  if (now.name === "failed") return <Failure message={now.message} />;
  return loading.value?.isDownload ? <Download {...loading.value} /> : null;
}

function Choice({ crashed }: { crashed?: string }) {
  const smallest = tiers.value.toSorted((a, b) => a.bytes - b.bytes)[0];
  const advised = crashed || isModestDevice() ? smallest : tiers.value[0];
  const linked = new URLSearchParams(location.search).get("model");
  const picked = useSignal((!crashed && tiers.value.find((it) => it.name === linked)) || advised);
  const { name, bytes } = picked.value as Tier;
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
              {it === advised && tiers.value.length > 1 && <span class="tag">Recommended</span>}
              <span class="note">{ABOUT[it.name]}</span>
            </span>
          </label>
        ))}
      </div>
      <button class="primary" onClick={() => openTier(name)}>
        {isHeld(name) ? "Start" : `Download ${size(bytes)} and start`}
      </button>
    </section>
  );
}

function isModestDevice(): boolean {
  const { deviceMemory = Infinity } = navigator as { deviceMemory?: number };
  return deviceMemory < 4 || matchMedia("(pointer: coarse) and (width < 48rem)").matches;
}

function Download({ done, total, msLeft }: Loading) {
  return (
    <section class="card setup" aria-labelledby="setup">
      <div class="row">
        <h2 id="setup">Downloading the {tier.value?.name} model</h2>
        <button onClick={() => chooseAgain()}>Cancel</button>
      </div>
      <progress aria-labelledby="setup" value={done} max={total} />
      <p class="row figure">
        <span>
          {size(done)} of {size(total)}
        </span>
        {msLeft !== undefined && <span>about {roughly(msLeft / 1000)} left</span>}
      </p>
      <p class="note">
        {tier.value && isHeld(tier.value.name)
          ? "It is fetched again because the browser has cleared it, or the site has a new one."
          : "You can ask or add files now. They start when the model is here."}
      </p>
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
