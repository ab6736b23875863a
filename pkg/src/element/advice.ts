import type { Labels } from "./labels";

const ADVICE: Record<string, keyof Labels> = {
  model_unavailable: "noModel",
  model_corrupt: "damaged",
  library_missing: "noLibrary",
  library_corrupt: "damaged",
  out_of_memory: "noMemory",
  too_large: "tooLong",
};

/** What to tell a visitor, who can mend their connection but not the site. */
export function adviceFor(code = ""): keyof Labels {
  const label = ADVICE[code] ?? "cannotStart";
  return navigator.onLine || label === "noMemory" || label === "tooLong" ? label : "offline";
}
