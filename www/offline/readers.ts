/** The page's side of the files that are fetched on first use. */
import { computed, signal } from "@preact/signals";
import { messageSW } from "workbox-window";
import { toast } from "../ui/notices";
import type { OnDemandFile } from "./on-demand";

const missing = signal<OnDemandFile[]>([]);
export const missingBytes = computed(() => missing.value.reduce((sum, it) => sum + it.bytes, 0));

export async function surveyReaders(): Promise<void> {
  const worker = navigator.serviceWorker?.controller;
  missing.value = worker ? await messageSW(worker, { type: "MISSING" }) : [];
}

export async function fetchReaders(): Promise<void> {
  toast("Downloading…");
  try {
    for (const { url } of missing.value) await (await fetch(url)).blob();
    toast("Every format now works offline.");
  } catch (cause) {
    throw new Error("The download failed. Check the connection, and try again.", { cause });
  } finally {
    await surveyReaders();
  }
}

let fetchingViewer: Promise<void> | undefined;

/** So that the first citation of a PDF can show its page offline. */
export function fetchPdfViewer(): void {
  fetchingViewer ??= fetchViewer().finally(() => (fetchingViewer = undefined));
}

async function fetchViewer(): Promise<void> {
  await surveyReaders();
  for (const { url } of missing.value.filter(({ url }) => /pdf-drawing|pdfium\.wasm/.test(url))) {
    await fetch(url)
      .then((it) => it.blob())
      .catch(() => undefined);
  }
}
