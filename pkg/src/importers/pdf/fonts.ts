import type { PDFPageProxy } from "unpdf/pdfjs";
import { TICKED, UNTICKED } from "../ticks";

export interface Font {
  id: string;
  name: string;
  bold: boolean;
  monospace: boolean;
  vertical: boolean;
  /** What a glyph's width is counted in, as a share of the font size. */
  unit: number;
  /** The height of its letters at size 1. A font of bitmaps has a scale of its own. */
  em: number;
}

interface LoadedFont {
  name?: string;
  bold?: boolean;
  vertical?: boolean;
  isType3Font?: boolean;
  fallbackName?: string;
  fontMatrix?: number[];
  bbox?: number[];
}

const fonts = new WeakMap<LoadedFont, Font>();

/** Nothing if pdf.js could not load it. */
export function fontOf({ commonObjs }: PDFPageProxy, id: string): Font | undefined {
  const loaded: LoadedFont | string = commonObjs.has(id) ? commonObjs.get(id) : "";
  if (typeof loaded !== "object") return undefined;
  if (!fonts.has(loaded)) {
    const {
      name = "",
      fontMatrix: [unit = 0.001] = [],
      bbox: [, low = 0, , high = 0] = [],
    } = loaded;
    fonts.set(loaded, {
      id,
      name,
      bold: Boolean(loaded.bold) || /bold|black|heavy|demi|cmbx/i.test(name),
      monospace: loaded.fallbackName === "monospace",
      vertical: Boolean(loaded.vertical),
      unit,
      em: (loaded.isType3Font && Math.abs((high - low) * unit)) || 1,
    });
  }
  return fonts.get(loaded);
}

/** The signs that carry meaning in fonts which give only their own codes for them. */
const SYMBOLS: [family: RegExp, signs: Record<number, string>][] = [
  [
    /wingdings.?2/i,
    { 0x4f: "✗", 0x50: "✓", 0x52: TICKED, 0x53: TICKED, 0x54: TICKED, 0xa3: UNTICKED },
  ],
  [
    /wingdings(?!.?3)/i,
    {
      0x6f: UNTICKED,
      0x78: TICKED,
      0xa8: UNTICKED,
      0xfb: "✗",
      0xfc: "✓",
      0xfd: TICKED,
      0xfe: TICKED,
    },
  ],
  [
    /symbol/i,
    {
      0x2b: "+",
      0x2d: "−",
      0x3c: "<",
      0x3d: "=",
      0x3e: ">",
      0x57: "Ω",
      0x6d: "μ",
      0xa3: "≤",
      0xb0: "°",
      0xb1: "±",
      0xb3: "≥",
      0xb4: "×",
      0xb9: "≠",
    },
  ],
];

export function symbolOf(text: string, { name }: Font): string | undefined {
  const code = text.charCodeAt(0);
  if (code >> 8 !== 0xf0 && !name.includes("Wingdings")) return undefined;
  if (code >> 8 !== 0xf0 && code > 0xff) return undefined;
  return SYMBOLS.find(([family]) => family.test(name))?.[1][code & 0xff];
}
