import { format, isDateFormat } from "numfmt";
import type { SheetValue } from "../document";

/** From 1 January 1900 to 1 January 1904, where old Macs began to count. */
const DAYS_TO_1904 = 1462;
/** Those that follow the reader's locale are written so that no reader can mistake them. */
export const BUILT_IN_FORMATS: Record<string, string> = {
  1: "0",
  2: "0.00",
  3: "#,##0",
  4: "#,##0.00",
  5: "#,##0",
  6: "#,##0",
  7: "#,##0.00",
  8: "#,##0.00",
  9: "0%",
  10: "0.00%",
  11: "0.00E+00",
  12: "# ?/?",
  13: "# ??/??",
  15: "d-mmm-yy",
  16: "d-mmm",
  17: "mmm-yy",
  18: "h:mm AM/PM",
  19: "h:mm:ss AM/PM",
  22: "yyyy-mm-dd h:mm",
  37: "#,##0;(#,##0)",
  38: "#,##0;(#,##0)",
  39: "#,##0.00;(#,##0.00)",
  40: "#,##0.00;(#,##0.00)",
  41: "#,##0;(#,##0)",
  42: "#,##0;(#,##0)",
  43: "#,##0.00;(#,##0.00)",
  44: "#,##0.00;(#,##0.00)",
  45: "mm:ss",
  46: "[h]:mm:ss",
  47: "mm:ss.0",
  48: "##0.0E+0",
  ...each([20, 32], "h:mm"),
  ...each([21, 33], "h:mm:ss"),
  ...each([14, 27, 28, 29, 30, 31, 34, 35, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58], "yyyy-mm-dd"),
};

function each(ids: number[], pattern: string): Record<string, string> {
  return Object.fromEntries(ids.map((id) => [id, pattern]));
}

/** The number itself, or the day that it stands for. A time of day or a duration is neither. */
export function storedValue(
  stored: string,
  pattern = "General",
  from1904 = false,
): SheetValue | undefined {
  const value = Number(stored);
  if (!stored || !Number.isFinite(value)) return;
  const codes = pattern.replace(/"[^"]*"|\\.|\[[^\]]*\]|general/gi, "");
  if (!/[dy]|mmm/i.test(codes)) return /[hs]/i.test(codes) ? undefined : value;
  return shownNumber(stored, /h/i.test(codes) ? 'yyyy-mm-dd"T"hh:mm:ss' : "yyyy-mm-dd", from1904);
}

/** A stored number as its format shows it: 45720 as a date, 0.15 as 15%. */
export function shownNumber(stored: string, pattern = "General", from1904 = false): string {
  const value = Number(stored);
  if (!stored || !Number.isFinite(value)) return stored;
  // Excel would cut a long account number to 1.23457E+11.
  const whole = String(Number(value.toPrecision(15)));
  if (/^(general|@)?$/i.test(pattern)) return whole;
  try {
    const isDay = from1904 && isDateFormat(pattern) && !/\[[hms]+\]/i.test(pattern);
    // Some formats show a minus only as red, which text cannot.
    const signed = value < 0 ? pattern.replace(/;\[red\](?![^;]*[-(−▲△])/i, ";-") : pattern;
    const shown = format(signed, isDay ? value + DAYS_TO_1904 : value);
    return /^#+$/.test(shown) ? whole : shown;
  } catch {
    return whole;
  }
}
