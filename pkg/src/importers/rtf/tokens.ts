import { latin1toString } from "@exodus/bytes/single-byte.js";
import { utf8toString } from "@exodus/bytes/utf8.js";

export type Token =
  | { kind: "open" | "close"; end: number }
  | { kind: "word"; word: string; value?: number; end: number }
  /** Each character is a byte, still in the charset of its font. */
  | { kind: "bytes"; bytes: string; end: number };

const TOKEN =
  /\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([\da-fA-F]{2})|\\([^])|([{}])|([^\\{}\r\n]+)|[\r\n]+|\\/y;

/** Word writes bytes in a code page. Scripts, and callers that pass a string, write UTF-8. */
export function sourceOf(bytes: Uint8Array): string {
  try {
    return utf8toString(bytes as Uint8Array<ArrayBuffer>).replace(
      /[\x80-\uFFFF]/g,
      (it) => `{\\uc0\\u${it.charCodeAt(0)}}`,
    );
  } catch {
    return latin1toString(bytes as Uint8Array<ArrayBuffer>);
  }
}

export function* tokensOf(source: string): Generator<Token> {
  const pattern = new RegExp(TOKEN);
  for (let match; (match = pattern.exec(source));) {
    const [, word, number, hex, symbol, brace, text] = match;
    const end = pattern.lastIndex;
    if (word === "bin") pattern.lastIndex += Math.max(Number(number ?? 0), 0);
    else if (word) yield { kind: "word", word, value: number ? Number(number) : undefined, end };
    else if (brace) yield { kind: brace === "{" ? "open" : "close", end };
    else if (hex) yield { kind: "bytes", bytes: String.fromCharCode(parseInt(hex, 16)), end };
    else if (text) yield { kind: "bytes", bytes: text, end };
    else if (symbol && "\\{}".includes(symbol)) yield { kind: "bytes", bytes: symbol, end };
    else if (symbol) yield { kind: "word", word: /[\r\n]/.test(symbol) ? "par" : symbol, end };
  }
}
