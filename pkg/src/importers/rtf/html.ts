import { latin1fromString } from "@exodus/bytes/single-byte.js";
import { decodeCodePage } from "../code-page";
import { sourceOf, tokensOf } from "./tokens";
import { CHARACTERS, FONT_CODE_PAGES } from "./words";

/** The HTML that Outlook wraps in RTF ([MS-OXRTFEX]), or nothing if this is RTF of its own. */
export function wrappedHtml(rtf: Uint8Array): string | undefined {
  const source = sourceOf(rtf);
  const start = source.slice(0, 200);
  if (!start.includes("\\fromhtml1")) return undefined;
  const documentPage = Number(/\\ansicpg(\d+)/.exec(start)?.[1] ?? 1252);
  const fonts = source.matchAll(/\\f(\d+)[^;{}]{0,40}?\\fcharset(\d+)/g);
  const pages = new Map(
    [...fonts].map(([, id, set]) => [Number(id), FONT_CODE_PAGES[Number(set)]]),
  );

  let state = { isSkipped: false, isRtfOnly: false, page: documentPage, fallbacks: 1 };
  const outer: (typeof state)[] = [];
  let [html, bytes, toSkip] = ["", "", 0];
  for (const token of tokensOf(source)) {
    const isShown = !state.isSkipped && !state.isRtfOnly;
    if (token.kind === "bytes") {
      if (isShown) bytes += token.bytes.slice(toSkip);
      toSkip = Math.max(toSkip - token.bytes.length, 0);
      continue;
    }
    if (bytes) html += decodeCodePage(latin1fromString(bytes), state.page);
    [bytes, toSkip] = ["", 0];
    if (token.kind === "open") outer.push({ ...state });
    if (token.kind === "close") state = outer.pop() ?? state;
    if (token.kind !== "word") continue;
    const { word, value } = token;
    if (word === "htmltag")
      state = { ...state, isSkipped: false, isRtfOnly: false, page: documentPage };
    else if (/^(\*|fonttbl|colortbl|stylesheet|pntext)$/.test(word)) state.isSkipped = true;
    else if (word === "htmlrtf") state.isRtfOnly = value !== 0;
    else if (word === "f") state.page = pages.get(value ?? 0) ?? documentPage;
    else if (word === "uc") state.fallbacks = value ?? 1;
    else if (word === "u") {
      if (isShown) html += String.fromCharCode(value ?? 0);
      toSkip = state.fallbacks;
    } else if (isShown) html += word === "par" ? "\n" : (CHARACTERS.get(word) ?? "");
  }
  return html;
}
