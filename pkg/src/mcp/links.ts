/** The address of a passage, as a resource. It names a version, so a changed file cannot pass for it. */
import type { Place } from "../types";

export const TEMPLATE = "selfrag://passage/{origin}/{version}/{start}/{document}";
const VERSION_CHARS = 12;

export function uriOf({ origin = "", version = "", start, document }: Place): string {
  const parts = [origin, version.slice(0, VERSION_CHARS), String(start), document];
  return `selfrag://passage/${parts.map((it) => encodeURIComponent(it.toWellFormed())).join("/")}`;
}

export function placeAt({ pathname }: URL) {
  try {
    const [, origin, version = "", start = "", document = ""] = pathname
      .split("/")
      .map(decodeURIComponent);
    return /^\d{1,10}$/.test(start)
      ? { origin, version, start: Number(start), document }
      : undefined;
  } catch {
    return undefined;
  }
}
