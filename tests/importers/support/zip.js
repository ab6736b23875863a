import { strToU8, zipSync } from "fflate";

export function zip(files) {
  const entries = Object.entries(files).map(([name, text]) => [name, strToU8(text)]);
  return zipSync(Object.fromEntries(entries), { level: 1 });
}
