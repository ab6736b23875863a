import { codePoint } from "dingbat-to-unicode";
import { TICKED, UNTICKED } from "../ticks";

const SYMBOL_FONT = /^(symbol|webdings|wingdings( [23])?)$/i;
/** What these fonts draw as check boxes. Their own code points are ones that few know. */
const BOXES: Record<string, Record<string, number[]>> = {
  wingdings: { [TICKED]: [0xfe], "☒": [0x78, 0xfd], [UNTICKED]: [0x6f, 0x70, 0x71, 0x72, 0xa8] },
  "wingdings 2": { [TICKED]: [0x52], "☒": [0x51, 0x53, 0x54], [UNTICKED]: [0x2a, 0xa3] },
};

export function isSymbolFont(font: string | undefined): font is string {
  return SYMBOL_FONT.test(font ?? "");
}

/** What text in a font of symbols shows. In Symbol, "5 mg" reads 5 μγ. */
export function asShown(text: string, font: string | undefined): string {
  if (!isSymbolFont(font)) return text;
  const boxes = Object.entries(BOXES[font.toLowerCase()] ?? {});
  return text.replace(/[!-\xFF\uF020-\uF0FF]/g, (character) => {
    const code = character.charCodeAt(0) & 0xff;
    const box = boxes.find(([, codes]) => codes.includes(code))?.[0];
    return box ?? codePoint(font, code)?.string ?? character;
  });
}
