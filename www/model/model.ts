/** One `SelfRag` holds the models and lends them to each library, so that switching loads nothing. */
import { computed, signal } from "@preact/signals";
import { type OpenOptions, SelfRag } from "selfrag";
import { folderOf, type Tier } from "../site";
import { remembered, rememberedInTab } from "../storage/settings";
import { tellTabs } from "../storage/tabs";
import { messageOf } from "../words";
import { isSameModel, kept, surveyModels } from "./kept";
import { type Loading, trackLoading } from "./progress";

export const offered = signal<Tier[]>([]);
/** With those that the site no longer has, but this browser does. */
export const tiers = computed(() => [
  ...offered.value,
  ...kept.value.filter(({ name }) => !offered.value.some((it) => it.name === name)),
]);
/** Empty until the user has agreed to a download. */
export const chosenTier = remembered("tier");
export const tier = computed(() => tiers.value.find(({ name }) => name === chosenTier.value));

export const loading = signal<Loading>();
/** The tiers that have been loaded, so that it can be said when one is fetched again. */
export const loadedBefore = remembered("held");
export const inUse = signal<Tier>();
/** Why the chosen model is not the one in use. */
export const setback = signal<string>();
/** The tier being loaded. It outlives only a tab that is killed, and would be killed again. */
export const interrupted = rememberedInTab("loading");
addEventListener("pagehide", () => (interrupted.value = ""));

/** A model that is here already, for when the chosen one cannot be had. */
export const standby = computed(() => {
  const others = kept.value.filter((it) => !isSameModel(it, tier.value));
  return others.find(({ name }) => name === chosenTier.value) ?? others[0];
});

let opening: Promise<SelfRag> | undefined;
let stopping = new AbortController();

/** The same model until it is closed. */
export function openModel(wanted: Tier): Promise<SelfRag> {
  if (opening) return opening;
  const { signal } = (stopping = new AbortController());
  return (opening = load(wanted, signal, true).catch(async (error) => {
    await surveyModels();
    const other = standby.value;
    if (signal.aborted || !other) throw error;
    setback.value = messageOf(error);
    return load(other, signal);
  }));
}

/** Gives up the download, and starts `other`. */
export function settleFor(other: Tier): void {
  closeModel();
  if (other.name === chosenTier.value) setback.value = "You cancelled its download.";
  else chosenTier.value = other.name;
  opening = load(other, (stopping = new AbortController()).signal);
  opening.catch(() => undefined);
}

export function closeModel(): void {
  stopping.abort();
  opening?.then((model) => model.close()).catch(() => undefined);
  opening = loading.value = inUse.value = setback.value = undefined;
  interrupted.value = "";
}

/** For work on a library that needs no answer, so that it waits for no download. */
export async function anyModel(): Promise<OpenOptions> {
  if (inUse.value) return { model: await opening };
  const some = kept.value[0] ?? tier.value ?? tiers.value[0];
  if (!some) throw new Error("This site's models cannot be reached. Check the connection.");
  return { model: folderOf(some.name), update: false, preload: "none" };
}

async function load(wanted: Tier, signal: AbortSignal, update = false): Promise<SelfRag> {
  interrupted.value = wanted.name;
  const model = await SelfRag.open({
    model: folderOf(wanted.name),
    update,
    backend: (new URLSearchParams(location.search).get("backend") ||
      "auto") as OpenOptions["backend"],
    signal,
    onProgress: trackLoading(wanted.bytes, (progress) => {
      if (interrupted.value) loading.value = progress;
    }),
  });
  const [status] = await Promise.all([model.status(), surveyModels()]);
  if (signal.aborted) return model;
  tellTabs("models");
  interrupted.value = "";
  loading.value = undefined;
  // If a new version cannot be had, the package itself goes on with the one that it has.
  setback.value ??= status.model.setback;
  inUse.value = kept.value.find(({ name }) => name === wanted.name) ?? wanted;
  if (!loadedBefore.value.split("/").includes(wanted.name)) loadedBefore.value += `${wanted.name}/`;
  return model;
}
