/** Numbers as people write them, with their signs, separators and units. */

export type DecimalMark = "point" | "comma";

export interface Amount {
  isNegative: boolean;
  /** With its separators, which only its column can interpret. */
  figures: string;
  currency?: string;
  /** `%`, a measure, or a scale such as `million`. */
  measure?: string;
}

const CODES = new Set(Intl.supportedValuesOf("currency"));
const SYMBOL = /^([A-Z]{0,3}\p{Sc}|(kr|Rs|Rp|Fr)\.?|zł|Kč|Ft|RM|円|元|원)$/u;
const SAME_CURRENCY: Record<string, string> = { EUR: "€", GBP: "£", INR: "₹" };
const MEASURE =
  /^([%‰]|°[CF]?|[kKMGTcmnµμ]?(m|g|[lL]|W|Wh|V|Pa|Hz|B|J)(\^?[23²³])?(\/\w{1,3})?|[kKM]|bn|ms|h|hrs?|min|lbs?|oz|ft|mi|mph|pcs|t)$/;
const AMOUNT =
  /^(?<before>[^\d.,]{0,8}?|\p{L}{2}\. ?)(?<figures>[.,]?\d(?:[\d.,'’ ]{0,40}\d)?(?:[eE][-+]\d{1,3})?)(?:[.,][-–]+)?(?<after>\D{0,20}|\D{1,5}[23])$/u;
const FOOTNOTE = / ?([*†‡]{1,3}|\[\w{1,2}\])$/;
const FULL_WIDTH = /[\uFF01-\uFF5E\uFFE0-\uFFE6]/g;
const MINUS = /^[-−–] ?| ?[-−]$/;
const LONGEST_AMOUNT = 60;

function grammar(decimal: string, groups: string): RegExp {
  const western = `[1-9]\\d{0,2}(?<mark>[${groups}])\\d{3}(?:\\k<mark>\\d{3})*`;
  const indian = groups.includes(",") ? "|[1-9]\\d?(?:,\\d\\d)+,\\d{3}" : "";
  return new RegExp(`^(\\d*|${western}${indian})(?:[${decimal}](\\d+))?([eE].+)?$`);
}
const GRAMMARS = { point: grammar(".", ",'’ "), comma: grammar(",", ".'’ ") };

export function currencyOf(text: string): string | undefined {
  return SYMBOL.test(text) || CODES.has(text) ? text : undefined;
}

export function isMeasure(text: string): boolean {
  return MEASURE.test(text);
}

export function amountOf(cell: string): Amount | undefined {
  if (cell.length > LONGEST_AMOUNT) return;
  const parts = AMOUNT.exec(
    cell.replace(FULL_WIDTH, (it) => it.normalize("NFKC")).replace(FOOTNOTE, ""),
  )?.groups;
  if (!parts) return;
  const { before = "", figures = "", after = "" } = parts;
  if (!before && !after) return { isNegative: false, figures };
  const inBrackets = before.includes("(") && after.includes(")");
  const [lead, tail] = inBrackets
    ? [before.replace("(", "").trim(), after.replace(")", "").trim()]
    : [before.trim(), after.trim()];
  const prefix = lead.replace(MINUS, "").replace(/^\+ ?/, "");
  const suffix = tail.replace(/^[-−] ?/, "");
  // "GEL-100" is a part's number.
  if ((prefix && !currencyOf(prefix)) || /^[A-Z]{3}-$/.test(lead)) return;

  const words = suffix ? suffix.split(" ") : [];
  const currency = prefix || (currencyOf(words.at(-1) ?? "") && words.pop());
  const measure = words.join(" ");
  const isNoun = after.startsWith(" ") && /^\p{Ll}+$/u.test(measure);
  if (measure && !isMeasure(measure) && !isNoun) return;
  const isNegative = inBrackets || MINUS.test(lead) || suffix !== tail;
  return { isNegative, figures, ...(currency && { currency }), ...(measure && { measure }) };
}

/** With a decimal point and no separators, if the figures can be read with this `mark`. */
export function valueOf({ isNegative, figures }: Amount, mark: DecimalMark): string | undefined {
  const parts = GRAMMARS[mark].exec(figures);
  if (!parts) return;
  const [, whole = "", , fraction, exponent = ""] = parts;
  const value = `${whole.replace(/\D/g, "") || 0}${fraction ? `.${fraction}` : ""}${exponent}`;
  return isNegative ? `-${value}` : value;
}

export function unitOf({ currency, measure }: Amount): string {
  return currency && measure ? `${currency} ${measure}` : (currency ?? measure ?? "");
}

/** The same for `€` and `EUR`, and for `day` and `days`. */
export function unitKey(unit: string): string {
  return SAME_CURRENCY[unit] ?? unit.replace(/(?<=\p{L}{2})s$/u, "");
}
