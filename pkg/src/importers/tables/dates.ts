/** Dates as people write them, into ISO 8601. */

export type DateOrder = "dmy" | "mdy" | "ymd";

const LANGUAGES = "en de fr es it pt nl sv da nb pl tr ru".split(" ");
const LONGEST_DATE = 60;
/** As in Excel, 49 is 2049 and 50 is 1950. */
const FIRST_YEAR = 1950;
const TIME =
  /(?:T|,? (?:at )?)(\d\d?):(\d\d)(:\d\d(?:\.\d+)?)? ?(?:([ap])\.?m\.?)? ?(Z|UTC|GMT|[-+]\d\d:?\d\d)?$/i;
const YEAR_FIRST = /^(\d{4}) ?[-/.年년] ?(\d\d?)(?: ?[-/.月월] ?(\d\d?)[日일.]?|[月월])$/;
const MONTH_OF_YEAR = /^(?:((?:19|20)\d\d)-(\d\d)|(\d\d)\/((?:19|20)\d\d))$/;
const FIGURES = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
const FILLER = /^(st|nd|rd|th|er|of|the|de|del|г|r)$/;

let names: { months: Map<string, number>; weekdays: Set<string> } | undefined;

function calendarNames() {
  const [months, weekdays] = [new Map([["sept", 9]]), new Set(["tues", "thur", "thurs"])];
  for (const language of LANGUAGES) {
    for (const width of ["long", "short"] as const) {
      const options = { weekday: width, day: "numeric", month: width, timeZone: "UTC" } as const;
      const format = new Intl.DateTimeFormat(language, options);
      for (let month = 0; month < 12; month++) {
        for (const { type, value } of format.formatToParts(Date.UTC(2024, month))) {
          const word = value.toLowerCase().replace(/\.$/, "");
          if (type === "month") months.set(word, month + 1);
          if (type === "weekday") weekdays.add(word);
        }
      }
    }
  }
  return { months, weekdays };
}

/** `order` matters only to a date that is all figures, and does not open with its whole year. */
export function dateOf(cell: string, order: DateOrder): string | undefined {
  if (cell.length > LONGEST_DATE || !/\d\d/.test(cell)) return;
  const time = TIME.exec(cell);
  const text = time ? cell.slice(0, time.index) : cell;
  const day = inFigures(text, order) ?? inWords(text);
  if (!day || !time) return day;
  const [, hours, minutes, seconds = "", half, zone = ""] = time;
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  const offset = zone.replace(/^\p{L}+$/u, "Z").replace(/(\d\d)(\d\d)/, "$1:$2");
  return `${day}T${padded(hour)}:${minutes}${seconds}${offset}`;
}

function inFigures(text: string, order: DateOrder): string | undefined {
  const first = YEAR_FIRST.exec(text);
  if (first) return iso(first[1]!, first[2]!, first[3]);
  const month = MONTH_OF_YEAR.exec(text);
  if (month) return iso((month[1] ?? month[4])!, (month[2] ?? month[3])!);
  const [, a, separator, b = "", c = ""] = FIGURES.exec(text) ?? [];
  // 1.2.10 is a version.
  if (!a || (separator === "." && c.length === 2 && text.length < 8)) return;
  if (order === "dmy") return iso(c, b, a);
  // No country puts the month first between points.
  if (order === "mdy") return separator === "." ? undefined : iso(c, a, b);
  return separator === "-" && /^\d\d-\d\d-\d\d$/.test(text) ? iso(a, b, c) : undefined;
}

function inWords(text: string): string | undefined {
  const figures: string[] = text.match(/\d+/g) ?? [];
  const year = figures.find(({ length }) => length === 4) ?? figures[1];
  if (!year || figures.length > 2 || !/\p{L}{3}/u.test(text)) return;
  const { months, weekdays } = (names ??= calendarNames());
  const words = text.toLowerCase().match(/\p{L}+(-feira)?/gu)!;
  // Spanish shortens both Tuesday and March to "mar", and the weekday comes first.
  const [name, ...rest] = words
    .filter((word) => !FILLER.test(word))
    .filter((word, i, all) => !(i === 0 && all.length > 1 && weekdays.has(word)));
  const month = months.get(name ?? "");
  // "3-4 May" is two days.
  if (
    !month ||
    rest.length > 0 ||
    (year.length < 4 && /\d\P{L}+\d/u.test(text) && !/, /.test(text))
  )
    return;
  figures.splice(figures.lastIndexOf(year), 1);
  return iso(year, month, figures[0]);
}

function iso(year: string, month: string | number, day?: string): string | undefined {
  if (year.length !== 2 && year.length !== 4) return;
  const whole = year.length === 4 ? Number(year) : FIRST_YEAR + ((Number(year) + 50) % 100);
  const date = new Date(Date.UTC(whole, Number(month) - 1, Number(day ?? 1)));
  if (date.getUTCFullYear() !== whole || date.getUTCMonth() !== Number(month) - 1) return;
  return `${whole}-${padded(month)}${day ? `-${padded(day)}` : ""}`;
}

function padded(figure: string | number): string {
  return `${figure}`.padStart(2, "0");
}
