/** How the app's tabs keep in step. */

export const ERASING = "selfrag-app erasing";

type News = "libraries" | "documents" | "turns" | "models" | "erasing";

const channel = new BroadcastChannel("selfrag-app");

/** `randomUUID` is missing on an insecure page, which must get as far as saying so. */
export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(3)).join("-");
}

export const TAB = newId();
navigator.locks?.request(`selfrag-app tab ${TAB}`, () => new Promise(() => {})).catch(() => {});

export function tellTabs(news: News): void {
  channel.postMessage(news);
}

export function onNews(news: News, listener: () => unknown): void {
  channel.addEventListener("message", ({ data }) => data === news && listener());
}

/** Runs `inherit` once that tab is closed, reloaded or killed, in one tab at a time. */
export async function afterTab(tab: string, inherit: () => Promise<void>): Promise<void> {
  await navigator.locks.request(`selfrag-app tab ${tab}`, inherit);
}

export async function afterErasing(): Promise<void> {
  await navigator.locks?.request(ERASING, { mode: "shared" }, () => {});
}

/** Keeps every tab from erasing the library, until the function that it gives is called. */
export function holdLibrary(id: string): Promise<() => void> {
  return new Promise((resolve, reject) => {
    const hold = () => new Promise<void>((release) => resolve(release));
    navigator.locks.request(`selfrag-app library ${id}`, { mode: "shared" }, hold).catch(reject);
  });
}

export async function whenLibraryIsFree(id: string, work: () => Promise<void>): Promise<void> {
  await navigator.locks.request(`selfrag-app library ${id}`, work);
}
