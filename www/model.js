/** @import { OpenOptions, Progress, Status } from "./selfrag/index.js" */
import { byId, setText } from "./dom.js";
import { SelfRag } from "./selfrag/index.js";
import { BACKENDS, messageOf } from "./words.js";

const state = byId("model-state");
const bar = byId("model-progress", HTMLProgressElement);
const detail = byId("model-detail");
const failure = byId("model-error");
const retry = byId("model-retry");

/**
 * Never rejects: a failure is shown until the user tries again, so waiting files keep their turn.
 * @param {URLSearchParams} parameters
 */
export async function openModel(parameters) {
  // Only ever a folder of this site, so that a link cannot bring in someone else's model.
  const tier = encodeURIComponent(parameters.get("model") || "base");
  const backend = /** @type {OpenOptions["backend"]} */ (parameters.get("backend") || "auto");
  const options = { model: `models/${tier}/`, backend, library: "notes", onProgress: showProgress };
  for (;;) {
    try {
      return await SelfRag.open(options);
    } catch (error) {
      await offerRetry(error);
    }
  }
}

/** @param {Status} status */
export function showModel({ model, backend, reason }) {
  setText(state, `Ready: ${model.tier} model on ${BACKENDS[backend]}`);
  detail.textContent = reason;
  bar.hidden = true;
}

/** @param {Progress} progress */
function showProgress({ stage, name, done, total }) {
  bar.value = total ? done / total : 0;
  if (stage === "embed") {
    setText(state, "Updating your documents…");
    detail.textContent = `${name}: ${done} of ${total} passages`;
    return;
  }
  const what = { embedder: "search", reranker: "ranking" }[name] ?? name;
  setText(state, `${stage === "download" ? "Downloading" : "Loading"} the ${what} model…`);
  detail.textContent = `${Math.round(done / 1e6)} of ${Math.round(total / 1e6)} MB`;
}

/** @param {unknown} error */
async function offerRetry(error) {
  state.textContent = "Could not start";
  detail.textContent = "";
  failure.textContent = messageOf(error);
  bar.hidden = true;
  retry.hidden = false;
  await new Promise((resume) => retry.addEventListener("click", resume, { once: true }));
  state.textContent = "Starting…";
  failure.textContent = "";
  bar.removeAttribute("value");
  bar.hidden = false;
  retry.hidden = true;
}
