import { signal } from "@preact/signals";
import { Workbox } from "workbox-window";
import { awaited } from "./adding/queue";
import { running } from "./ask/asking";
import { checking } from "./check/check-view";
import { until } from "./until";

export const offline = signal<"Preparing" | "Ready" | "Not available here">("Preparing");
/** Set while a new version waits. Until it is called, every tab keeps the old version whole. */
export const update = signal<() => void>();

export function watchUpdates(): void {
  const giveUp = () => (offline.value = "Not available here");
  if (!("serviceWorker" in navigator)) return void giveUp();
  const workbox = new Workbox("service-worker.js");
  let isControlled = Boolean(navigator.serviceWorker.controller);
  const accept = () => whenIdle().then(() => workbox.messageSkipWaiting());

  workbox.addEventListener("controlling", async () => {
    if (!isControlled) return void (isControlled = true);
    // The old version's files are gone now, in every tab. None reloads in the middle of work.
    await whenIdle();
    location.reload();
  });
  void navigator.serviceWorker.ready.then(() => (offline.value = "Ready"));

  workbox.register().then((registration) => {
    if (!registration) return giveUp();
    // Workbox stops listening after one update, and an installed app stays open through many.
    const look = () => {
      const { installing, waiting, active } = registration;
      installing?.addEventListener("statechange", look);
      update.value = waiting && active ? accept : undefined;
      if (!installing && !waiting && !active) giveUp();
    };
    registration.addEventListener("updatefound", look);
    look();
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden) workbox.update().catch(() => undefined);
    });
  }, giveUp);
}

function whenIdle(): Promise<unknown> {
  return until(() => !running.value && !checking.value && awaited.value === 0);
}
