/** One `SelfRag` holds the models and lends them to each library, so that switching loads nothing. */
import { signal } from "@preact/signals";
import { type OpenOptions, SelfRag } from "selfrag";
import { remembered } from "../records";
import type { Tier } from "../site";
import { type Loading, trackLoading } from "./progress";

export const loading = signal<Loading>();
/** The tiers that have been loaded whole, so that it can be said when one is fetched again. */
export const heldTiers = remembered("held");
/** The tier being loaded. It outlives only a tab that is killed, and would be killed again. */
export const interrupted = remembered("loading", "sessionStorage");
addEventListener("pagehide", () => (interrupted.value = ""));

let opening: Promise<SelfRag> | undefined;
let stopping = new AbortController();

/** The same model until it is closed. */
export function openModel(tier: Tier): Promise<SelfRag> {
  return (opening ??= load(tier));
}

export function isHeld(tier: string): boolean {
  return heldTiers.value.split("/").includes(tier);
}

export function closeModel(): void {
  stopping.abort();
  opening?.then((model) => model.close()).catch(() => undefined);
  opening = loading.value = undefined;
  interrupted.value = "";
}

async function load({ name, url, bytes }: Tier): Promise<SelfRag> {
  const { signal } = (stopping = new AbortController());
  interrupted.value = name;
  const model = await SelfRag.open({
    model: url,
    backend: (new URLSearchParams(location.search).get("backend") ||
      "auto") as OpenOptions["backend"],
    signal,
    onProgress: trackLoading(bytes, (progress) => {
      if (interrupted.value) loading.value = progress;
    }),
  });
  interrupted.value = "";
  loading.value = undefined;
  if (!isHeld(name)) heldTiers.value += `${name}/`;
  return model;
}
