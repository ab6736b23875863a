import { signal, type Signal } from "@preact/signals";

type Area = "localStorage" | "sessionStorage";

const PREFIX = "selfrag ";
let isErased = false;

/** This tab's own setting, which outlasts a reload. */
export function rememberedInTab(name: string): Signal<string> {
  return keptIn(["sessionStorage"], name);
}

/** The same, but a new tab starts from the latest choice of any. */
export function remembered(name: string): Signal<string> {
  return keptIn(["sessionStorage", "localStorage"], name);
}

export function readSetting(name: string, area: Area = "localStorage"): string | undefined {
  return unlessRefused(() => window[area].getItem(keyOf(name))) ?? undefined;
}

export function writeSetting(name: string, value: string, area: Area = "localStorage"): void {
  if (!isErased) unlessRefused(() => window[area].setItem(keyOf(name), value));
}

/** Nothing more is saved until the page loads again. */
export function eraseSettings(): void {
  isErased = true;
  for (const area of ["localStorage", "sessionStorage"] as const) {
    const keys = unlessRefused(() => Object.keys(window[area])) ?? [];
    for (const key of keys) if (key.startsWith(PREFIX)) window[area].removeItem(key);
  }
}

function keptIn(areas: Area[], name: string): Signal<string> {
  const found = areas.map((area) => readSetting(name, area)).find((it) => it !== undefined);
  const setting = signal(found ?? "");
  let isChanged = false;
  setting.subscribe((value) => {
    for (const area of isChanged ? areas : areas.slice(0, 1)) writeSetting(name, value, area);
    isChanged = true;
  });
  return setting;
}

function keyOf(name: string): string {
  return `${PREFIX}${name} ${new URL(".", location.href).pathname}`;
}

/** Where the browser refuses storage, a setting lasts for the visit. */
function unlessRefused<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}
