import { tidy } from "../blocks";
import type { Block, Dated } from "../document";
import { runsOf } from "../runs";

/** YAML or TOML. It opens with a key or a comment, which tells it from a rule above prose. */
const FRONT_MATTER =
  /^\n*(---|\+\+\+) *\n((?:#.*\n|\n)*[\p{L}\p{N}_."' -]+[:=][^]*?)\n(?:\1|\.\.\.) *(?:\n|$)/u;
const FIELD = /^["']?([\p{L}\p{N}_][\p{L}\p{N}_. -]{0,80}?)["']? *(?::(?= |$)|=) *(.*)$/u;
/** What only tells a site's generator how to show the page. */
const LAYOUT_KEY =
  /^(layout|template|theme|permalink|slug|url|redirects?([ -].*)?|toc|hide.*|menu.*|(nav|side(bar|nav)|sticky|subnav).*|css.*|styles?|scripts?|image|icon|draft|math|markdown|.*links|widgets?|children|cspell)$/i;
/** With such a value, these only order, hide or render the page. With another they are facts. */
const LAYOUT_FIELD =
  /^((weight|order): -?\d{1,2}0?|(published|comments): (true|false)|(output|format): .*(html|pdf|docx|_document|_presentation|revealjs|beamer|gfm|typst).*)$/i;
const SITE_PATH = /^\/\S*$|^\S+\.(png|jpe?g|svg|webp|gif)$/i;
/** Generators read these and never show them. */
const SECRET_KEY = /pass(word|phrase|code|wd)|secret(?!ar)|token|(api|access|private)[ _-]?key/i;
/** The first that there is gives a note's day. */
const DAY_KEYS = [/^date$/i, /^(created([ -]?(at|on|date))?|date[ -]?created|creation[ -]?date)$/i];
/** Beside one of these, a date says only when a page was published. */
const SITE_KEY = /^(layout|permalink|slug|draft|published|lastmod|menu|nav order|sidebar.*)$/i;
const MAX_DAY_CHARS = 80;

interface FrontMatter {
  length: number;
  title?: string;
  dated?: Dated;
  fields: Block[];
}

/** Values stay as typed: a parser would make 1.10 a number, and refuse what note-takers write. */
export function frontMatterOf(source: string): FrontMatter {
  const [whole = "", , text = ""] = FRONT_MATTER.exec(source) ?? [];
  const lines = text.split("\n").filter((line) => !/^\s*(#|$)|^\[.*\]$/.test(line));
  const fields = runsOf(lines, (_, line) => !FIELD.test(line)).map(fieldOf);
  const isShown = ({ key, value }: (typeof fields)[number]) =>
    value &&
    !SITE_PATH.test(value) &&
    key !== "title" &&
    !LAYOUT_KEY.test(key) &&
    !LAYOUT_FIELD.test(`${key}: ${value}`) &&
    !SECRET_KEY.test(key);
  const title = fields.find(({ key }) => key === "title")?.value;
  const [day] = DAY_KEYS.flatMap((it) => fields.filter(({ key, value }) => value && it.test(key)));
  const isNote =
    day && day.value.length <= MAX_DAY_CHARS && !fields.some(({ key }) => SITE_KEY.test(key));
  return {
    length: whole.length,
    title,
    dated: isNote ? { day: day.value, mayBePage: Boolean(title) } : undefined,
    fields: fields
      .filter(isShown)
      .map(({ key, value }) => ({ kind: "paragraph", text: key ? `${key}: ${value}` : value })),
  };
}

function fieldOf([first, ...rest]: [string, ...string[]]) {
  const [, key = "", opening = first] = FIELD.exec(first) ?? [];
  const lines = [opening, ...rest].map(tidy).filter((line) => !SECRET_KEY.test(keyIn(line)));
  const isProse = opening !== "" && !opening.startsWith("[");
  const value = isProse
    ? plain(lines.join(" ").replace(/^([>|][-+]?( |$))|^("""|''')|("""|''')$/g, ""))
    : lines
        .flatMap(itemsOf)
        .filter((item) => item && !SITE_PATH.test(item))
        .join(", ");
  return { key: key.replaceAll("_", " "), value: value.trim() };
}

function keyIn(line: string): string {
  return FIELD.exec(line.replace(/^- /, ""))?.[1] ?? "";
}

function itemsOf(line: string): string[] {
  const bare = line.replace(/^- |^\[(?!\[)|(?<!\])\]$|,$/g, "");
  return (/^["']/.test(bare) ? bare.split(/(?<=["']), */) : [bare]).map(plain);
}

/** Without its quotation marks, or the comment after it. */
function plain(value: string): string {
  const [, mark, quoted] = /^(["'])(.*)\1( +#.*)?$/.exec(value) ?? [];
  if (quoted === undefined) return value.replace(/ # .*/, "");
  return quoted.replaceAll(mark === "'" ? "''" : '\\"', mark!);
}
